// Handlers by class, rethrowing, `@finally`, `@synchronized`, and the two hooks.

#include "support.h"
#include <objc/objc-exception.h>

@interface Fault : Base
@end
@implementation Fault
@end

@interface Crack : Fault
@end
@implementation Crack
@end

// clang takes a C function to throw nothing here, so each throw is in a method.
@interface Thrower : Base
@end
@implementation Thrower
+ (void)throw:(id)object { @throw object; }

+ (void)cleanUpAfter:(id)object {
  @try {
    @synchronized(self) { [self throw:object]; }
  } @finally {
    puts("finally");
  }
}

+ (void)sort:(id)object {
  @try {
    @try {
      [self cleanUpAfter:object];
    } @catch (Crack *crack) {
      printf("a crack, the same: %d\n", crack == object);
      @throw;
    }
  } @catch (Fault *fault) {
    printf("a fault: %s\n", object_getClassName(fault));
  } @catch (id other) {
    printf("something else: %s\n", other ? object_getClassName(other) : "nil");
  }
}
@end

static objc_exception_matcher usual;
static int literalsAreFaults(Class class, id object) {
  return object_getClass(object) == objc_getClass("NXConstantString") ? class == objc_getClass("Fault") : usual(class, object);
}

static void uncaught(id object) {
  printf("uncaught: %s\n", object_getClassName(object));
  exit(0);
}

int main(void) {
  id thrown[] = {[Crack new], [Fault new], @"text", nil};
  for (int i = 0; i < 4; i++) [Thrower sort:thrown[i]];

  usual = objc_setExceptionMatcher(literalsAreFaults);
  for (int i = 0; i < 4; i++) [Thrower sort:thrown[i]];

  objc_setUncaughtExceptionHandler(uncaught);
  [Thrower throw:thrown[1]];
  return 1;
}
