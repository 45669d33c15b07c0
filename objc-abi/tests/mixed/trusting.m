// Correct Objective-C that trusts its callers, for safe Rust to try to mislead.
#import "rust.h"

// It stands in for a dog, except that it answers -weight itself.
@interface Minder : NSProxy
@end

@implementation Minder {
  Dog *_dog;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  if (sel_isEqual(selector, @selector(weight))) {
    return [NSMethodSignature signatureWithObjCTypes:"d@:"];
  }
  return [Dog instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  if (sel_isEqual(invocation.selector, @selector(weight))) {
    double weight = 7.5;
    [invocation setReturnValue:&weight];
  } else {
    [invocation invokeWithTarget:_dog = _dog ?: [Dog new]];
  }
}
@end

@interface Vault : NSObject
@end

@interface Vault (AddedByRust)
- (NSString *)copyMotto;
@end

@implementation Vault {
  NSString *_motto;
}
- (NSString *)description {
  return _motto = _motto ?: [NSString stringWithFormat:@"safe as %s", "houses"];
}
- (int)lookAt:(long)index {
  return ((int[]){1, 2})[index];
}
- (id)performSelector:(SEL)selector {
  return [super performSelector:selector];
}
+ (NSUInteger)countAfterCopying:(id)vault {
  @autoreleasepool {
    (void)[vault copyMotto];
  }
  return [[vault description] length];
}
+ (void)send:(NSInvocation *)invocation to:(id)target {
  [invocation invokeWithTarget:target];
}
+ (id)placeholder {
  return [[objc_getClass("Placeholder") alloc] init];
}
+ (void)getSpare:(id *)out {
  *out = [Vault new];
}
+ (NSInvocation *)questionAboutAge {
  NSMethodSignature *signature = [Dog instanceMethodSignatureForSelector:@selector(age)];
  NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:signature];
  invocation.selector = @selector(age);
  return invocation;
}
@end

@interface Placeholder : NSObject
@end

@implementation Placeholder
- (id)init {
  return (id)[Vault new];
}
@end

@interface Cuckoo : Nest
@end

@implementation Cuckoo {
  long _eggs[16];
}
- (instancetype)init {
  if ((self = [super init])) {
    _eggs[15] = 1;
  }
  return self;
}
- (int)peekAt:(int *)place {
  return *place;
}
@end
