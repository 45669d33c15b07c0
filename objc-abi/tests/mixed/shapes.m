// The compiled half of the tests of both languages in one process. "rust.h" is generated from the Rust half.
#import "rust.h"
#include <objc/runtime.h>

typedef struct {
  double x, y, width, height;
} Bounds;

static _Thread_local int deallocations;

@interface Shape : NSObject
@property double scale;
@property(copy) NSString *label;
@end

@implementation Shape {
  char padding[13];
}
- (instancetype)init {
  self = [super init];
  _scale = 1;
  return self;
}
+ (instancetype)shapeLabelled:(NSString *)label {
  Shape *shape = [self new];
  shape.label = label;
  return shape;
}
+ (int)deallocations {
  return deallocations;
}
- (void)dealloc {
  deallocations++;
}
- (double)area {
  return 0;
}
- (double)scaledArea {
  return self.area * self.scale;
}
- (Bounds)boundsInset:(double)inset {
  return (Bounds){inset, inset, _scale - 2 * inset, _scale - 2 * inset};
}
- (void)growFromC {
  self.scale *= 2;
}
- (NSString *)description {
  return [NSString stringWithFormat:@"a shape called %@", _label];
}
- (void)findSpare:(Shape **)spare {
  *spare = [Shape new];
}
- (int)deallocationsWhileSpareIsInUse {
  @autoreleasepool {
    Shape *__autoreleasing spare;
    [self findSpare:&spare];
    return deallocations;
  }
}
- (int)secret {
  return 7;
}
- (int)misdeclared {
  return 8;
}
- (id)promisedString {
  return @8;
}
- (void)fail {
  [NSException raise:NSRangeException format:@"%d is too far", 12];
}
- (int)sum:(int (^)(int))term upTo:(int)last {
  return last == 0 ? 0 : term(last) + [self sum:term upTo:last - 1];
}
- (int (^)(int))adder:(int)amount {
  return ^(int value) {
    return value + amount;
  };
}
@end

@interface Square : Shape
@end

@implementation Square
- (double)area {
  return 4;
}
@end

@interface Puppy : Dog
@end

@implementation Puppy {
  NSString *_toy;
}
- (instancetype)init {
  self = [super init];
  _toy = [NSString stringWithFormat:@"a %s rubber ball", "red"];
  return self;
}
- (NSString *)sound {
  return [NSString stringWithFormat:@"little %@ at %@", [super sound], _toy];
}
- (void)dealloc {
  deallocations++;
}
@end

@interface Walker : NSObject <Keeper>
@end

@implementation Walker
- (unsigned)treatsFor:(Dog *)dog {
  return dog.age * 2;
}
@end

@interface Relay : NSProxy
@end

@implementation Relay {
  Dog *_dog;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  return [Dog instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  _dog = _dog ?: [Dog new];
  [invocation invokeWithTarget:_dog];
}
@end

@interface Script : NSObject
@end

@implementation Script
+ (NSString *)hear:(id)dog {
  return [dog speak];
}
+ (unsigned)age:(id)dog years:(unsigned)years {
  [dog setAge:years];
  return [dog age];
}
+ (NSString *)complaintAbout:(Dog *)dog {
  @try {
    [dog greet:(id) @"a string, not a dog"];
  } @catch (NSException *exception) {
    return exception.reason;
  }
  return @"none";
}
+ (void)upset:(Dog *)dog {
  @try {
    [dog bite];
  } @catch (id anything) {
    deallocations += 100;
  } @finally {
    deallocations += 1;
  }
}
@end
