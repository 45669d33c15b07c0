// An image loaded with dlopen, which subclasses and extends a class of the program.
#import <Foundation/Foundation.h>
#include <dlfcn.h>

#include "support.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@protocol Shared
@end

@interface Host : NSObject
@property(class) int loads;
- (int)version;
- (int)size;
@end

@interface Host (Plugin) <Shared>
- (NSString *)greeting;
- (Protocol *)protocol;
- (SEL)selector;
@end

#ifdef PLUGIN

@interface Guest : Host
@end
@implementation Guest {
  int extra;
}
+ (void)load {
  Host.loads++;
}
- (int)size {
  extra = 1;
  return [super size] + extra;
}
@end

@implementation Host (Plugin)
+ (void)load {
  Host.loads++;
}
- (int)version {
  return 2;
}
- (NSString *)greeting {
  return @"a literal in the plugin";
}
- (Protocol *)protocol {
  return @protocol(Shared);
}
- (SEL)selector {
  return @selector(version);
}
@end

#else

static int loads;

@implementation Host {
  int hidden[9];
}
+ (int)loads {
  return loads;
}
+ (void)setLoads:(int)count {
  loads = count;
}
- (int)version {
  return 1;
}
- (int)size {
  memset(hidden, 0, sizeof hidden);
  return 9;
}
@end

int main(int count, char **arguments) {
  assert(count == 2);
  @autoreleasepool {
    Host *host = AUTORELEASE([Host new]);
    // These answers are cached by the time the plugin changes them.
    assert([host version] == 1 && ![host respondsToSelector:@selector(greeting)] && !objc_getClass("Guest"));

    assert(dlopen(arguments[1], RTLD_NOW));
    assert(loads == 2 && [host version] == 2);
    assert([[host greeting] isEqual:@"a literal in the plugin"]);
    assert(protocol_isEqual([host protocol], @protocol(Shared)) && [host conformsToProtocol:@protocol(Shared)]);
    assert(sel_isEqual([host selector], @selector(version)));

    Host *guest = AUTORELEASE([objc_getClass("Guest") new]);
    assert([guest size] == 10 && [guest version] == 2);
    assert(dlopen(arguments[1], RTLD_NOW) && loads == 2);
  }
}

#endif
