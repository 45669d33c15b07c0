// What programs ordinarily do to the built-in classes: swizzle them, subclass them, and use them in -dealloc.
#include "support.h"
#import <Foundation/Foundation.h>
#include <objc/objc-arc.h>

static void swizzle(Class cls, SEL original, SEL replacement) {
  Method old = class_getInstanceMethod(cls, original), new = class_getInstanceMethod(cls, replacement);
  assert(class_addMethod(cls, replacement, method_getImplementation(new), method_getTypeEncoding(new)));
  method_exchangeImplementations(old, class_getInstanceMethod(cls, replacement));
}

@interface NSObject (Noting)
@end

@implementation NSObject (Noting)
- (id)noting_copyWithZone:(NSZone *)zone {
  note("copy");
  return [self noting_copyWithZone:zone];
}
- (unichar)noting_characterAtIndex:(NSUInteger)index {
  note("character");
  return [self noting_characterAtIndex:index];
}
@end

static void a_swizzler_calls_the_original_under_another_name(void) {
  swizzle(NSError.class, @selector(copyWithZone:), @selector(noting_copyWithZone:));
  HELD NSError *error = [[NSError alloc] initWithDomain:@"files" code:1 userInfo:nil];
  size_t count = object_getRetainCount_np(error);
  @autoreleasepool {
    HELD id copy = [error copy];
    RELEASE(copy);
  }
  assert(object_getRetainCount_np(error) == count);
  RELEASE(error);

  swizzle(NSConstantString.class, @selector(characterAtIndex:), @selector(noting_characterAtIndex:));
  assert([@"too long for a pointer" characterAtIndex:1] == 'o');
  assert_notes("copy character");
  method_exchangeImplementations(class_getInstanceMethod(NSConstantString.class, @selector(characterAtIndex:)),
                                 class_getInstanceMethod(NSConstantString.class, @selector(noting_characterAtIndex:)));
}

@interface Complaint : NSException
@property int severity;
@end

@implementation Complaint
- (instancetype)initWithName:(NSString *)name reason:(NSString *)reason userInfo:(id)info {
  if ((self = [super initWithName:name reason:reason userInfo:info])) {
    _severity = 4;
  }
  return self;
}
@end

static void an_exception_has_its_own_initialiser(void) {
  assert([Complaint exceptionWithName:@"Cold" reason:@"soup" userInfo:nil].severity == 4);
  int severity = 0;
  @try {
    [Complaint raise:@"Cold" format:@"%d soups", 2];
  } @catch (Complaint *complaint) {
    assert_text(complaint.reason.UTF8String, "2 soups");
    severity = complaint.severity;
  }
  assert(severity == 4);
}

@interface Speechless : NSObject
@end

@implementation Speechless
- (NSString *)description {
  return nil;
}
@end

static void a_description_may_be_nil(void) {
  Speechless *speechless = AUTORELEASE([Speechless new]);
  assert_text(([NSString stringWithFormat:@"%@", speechless].UTF8String), "(null)");
  assert(speechless.debugDescription == nil);
}

@interface Registry : NSObject
@end

@implementation Registry
- (id)forget:(__unsafe_unretained id)member {
  note([NSString stringWithFormat:@"%@", member].UTF8String);
  return nil;
}
@end

@interface RegistryProxy : NSProxy
@end

@implementation RegistryProxy
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  return [Registry instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  HELD Registry *registry = AUTORELEASE([Registry new]);
  [invocation invokeWithTarget:registry];
}
@end

@interface Alphabet : NSString
@end

@implementation Alphabet
- (NSUInteger)length {
  return 3;
}
- (unichar)characterAtIndex:(NSUInteger)index {
  return (unichar)('a' + index);
}
- (void)dealloc {
  Registry *proxy = AUTORELEASE([RegistryProxy alloc]);
  [proxy forget:self];
  SUPER_DEALLOC();
}
@end

static void a_dying_object_is_forwarded_and_described(void) {
  HELD Alphabet *alphabet = [Alphabet new];
  RELEASE(alphabet);
  assert_notes("abc");
}

@interface Pair : NSObject <NSFastEnumeration>
@end

@implementation Pair
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id __unsafe_unretained[])buffer
                                    count:(NSUInteger)length {
  buffer[0] = state->state == 0 ? @"left" : @"right";
  state->itemsPtr = buffer;
  state->mutationsPtr = &state->extra[0];
  return state->state++ < 2;
}
@end

static void a_class_is_enumerated(void) {
  for (NSString *side in AUTORELEASE([Pair new])) {
    note(side.UTF8String);
  }
  assert_notes("left right");
}

int main(void) {
  @autoreleasepool {
    a_swizzler_calls_the_original_under_another_name();
    an_exception_has_its_own_initialiser();
    a_description_may_be_nil();
    a_dying_object_is_forwarded_and_described();
    a_class_is_enumerated();
    assert(AUTORELEASE([NSNull.null copy]) == NSNull.null);
  }
}
