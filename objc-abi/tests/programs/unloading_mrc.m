// A library that has given the runtime classes stays mapped after `dlclose`.
#include <dlfcn.h>

#import <Foundation/Foundation.h>

#include "support.h"

@interface NSObject (Guest)
- (NSString *)greeting;
@end

#ifdef PLUGIN

@interface Guest : NSObject
@end

@implementation Guest
- (NSString *)greeting {
  return @"a literal that lives in the library";
}
@end

#else

int main(int count, char **arguments) {
  void *library = dlopen(arguments[1], RTLD_NOW);
  assert(library && dlclose(library) == 0);
  NSObject *guest = [objc_getClass("Guest") new];
  assert_text(object_getClassName(guest), "Guest");
  assert([guest greeting].length == 35);
  [guest release];
}

#endif
