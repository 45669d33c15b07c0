// NSAssert and its kin.
#import <Foundation/Foundation.h>

#include "support.h"

@interface Scale : NSObject
@end
@implementation Scale
+ (void)weigh:(int)grams {
  NSParameterAssert(grams != 0);
  NSAssert(grams > 0, @"a weight is positive");
  NSAssert2(grams < 100, @"%d is more than %@", grams, @"the limit");
}
@end

static void halve(int number) {
  NSCAssert(number % 2 == 0, @"%d is odd", number);
}

// What `body` logs, and then the name and reason of what it throws.
static const char *failure_of(void (^body)(void)) {
  return stderr_of(^{
    @try {
      body();
    } @catch (NSException *exception) {
      NSLog(@"%@: %@", exception.name, exception.reason);
    }
  });
}

int main(void) {
  @autoreleasepool {
    assert_text(failure_of(^{ [Scale weigh:5], halve(4); }), "");
    assert(strstr(failure_of(^{ [Scale weigh:-1]; }), "*** Assertion failure in +[Scale weigh:], "));
    assert(strstr(failure_of(^{ [Scale weigh:-1]; }), "assertions.m:11\nNSInternalInconsistencyException: a weight is positive\n"));
    assert(strstr(failure_of(^{ [Scale weigh:0]; }), ": Invalid parameter not satisfying: grams != 0\n"));
    assert(strstr(failure_of(^{ [Scale weigh:100]; }), ": 100 is more than the limit\n"));
    assert(strstr(failure_of(^{ halve(3); }), ": 3 is odd\n"));
  }
}
