// When +load and +initialize run, and in what order.
// Also linked statically.
#import <Foundation/Foundation.h>

#include "support.h"

@interface Parent : NSObject
@end
@interface Child : Parent
@end
@interface Silent : Parent
@end

@implementation Child (Later)
+ (void)load {
  note("category");
}
@end

@implementation Child
+ (void)load {
  note("child");
}
+ (void)initialize {
  note("own");
  // The initializing thread may message its class.
  assert([self class] == [Child class]);
}
@end

@implementation Parent
+ (void)load {
  note("parent");
}
+ (void)initialize {
  note(class_getName(self));
}
@end

@implementation Silent
@end

@interface Direct : NSObject
+ (int)value __attribute__((objc_direct));
@end
@implementation Direct
+ (void)initialize {
  note("direct");
}
+ (int)value {
  return 3;
}
@end

int main(void) {
  // +load is not inherited, is not hidden by a category, and does not initialize.
  assert_notes("parent child category");
  assert(class_getSuperclass(objc_getClass("Child")) == objc_getClass("Parent"));
  assert_notes("");

  [Child class];
  assert_notes("Parent own");
  [Silent class];
  assert_notes("Silent");
  assert([Direct value] == 3);
  assert_notes("direct");

  [Child class], [Parent class], [Silent class], [Direct value];
  assert_notes("");
}
