// Method signatures, and invocations that a program builds.
#import <Foundation/Foundation.h>

#include "tracked.h"

typedef struct {
  double x, y, z;
} Vector;

@interface Scaler : NSObject
@end
@implementation Scaler
- (Vector)scale:(Vector)vector by:(int)factor {
  return (Vector){vector.x * factor, vector.y * factor, vector.z * factor};
}
- (void)visit:(Tracked *)object {
  note("visit");
}
@end

static NSInvocation *invocation_of(id target, SEL selector) {
  NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:[target methodSignatureForSelector:selector]];
  invocation.target = target;
  invocation.selector = selector;
  return invocation;
}

static void signatures(void) {
  NSMethodSignature *signature = [Scaler instanceMethodSignatureForSelector:@selector(scale:by:)];
  assert(signature.numberOfArguments == 4 && signature.methodReturnLength == sizeof(Vector));
  assert_text(signature.methodReturnType, @encode(Vector));
  assert_text([signature getArgumentTypeAtIndex:0], "@");
  assert_text([signature getArgumentTypeAtIndex:1], ":");
  assert_text([signature getArgumentTypeAtIndex:3], "i");
  assert([NSMethodSignature signatureWithObjCTypes:"v@:"].methodReturnLength == 0);
  assert(![Scaler instanceMethodSignatureForSelector:@selector(length)]);
  assert_raises(NSInvalidArgumentException, [signature getArgumentTypeAtIndex:4]);
}

static void values(Scaler *scaler) {
  NSInvocation *invocation = invocation_of(scaler, @selector(scale:by:));
  Vector vector = {1, 2, 3}, result;
  [invocation setArgument:&vector atIndex:2];
  for (int factor = 2; factor <= 3; factor++) {
    [invocation setArgument:&factor atIndex:3];
    [invocation invoke];
    [invocation getReturnValue:&result];
    assert(result.x == factor && result.z == 3 * factor);
  }
  __unsafe_unretained id target;
  [invocation getArgument:&target atIndex:0];
  assert(target == scaler && invocation.methodSignature.numberOfArguments == 4);
  assert_raises(NSInvalidArgumentException, [invocation setArgument:&vector atIndex:4]);
}

static void library_method(void) {
  NSInvocation *invocation = invocation_of(@"four", @selector(length));
  NSUInteger length;
  [invocation invoke];
  [invocation getReturnValue:&length];
  assert(length == 4);
}

static void retained_arguments(Scaler *scaler) {
  @autoreleasepool {
    NSInvocation *invocation = invocation_of(scaler, @selector(visit:));
    HELD Tracked *argument = [Tracked newNamed:"argument"];
    [invocation setArgument:&argument atIndex:2];
    [invocation retainArguments];
    RELEASE(argument);
    [invocation invoke];
  }
  assert_notes("visit argument");
}

int main(void) {
  @autoreleasepool {
    HELD Scaler *scaler = AUTORELEASE([Scaler new]);
    signatures();
    values(scaler);
    library_method();
    retained_arguments(scaler);
  }
}
