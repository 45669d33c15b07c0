// Where memory may not become executable, the runtime starts, and blocks and forwarded messages still get functions.
#include <sys/prctl.h>

#import <Foundation/Foundation.h>

#include "support.h"

@interface Relay : NSObject
@end

@implementation Relay
- (id)forwardingTargetForSelector:(SEL)selector {
  return @"forwarded";
}
@end

int main(int count, char **arguments) {
  enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
  // An old kernel or an emulator has no such setting, and then this is an ordinary run.
  if (count == 1 && prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0L, 0L, 0L) == 0) {
    return execl("/proc/self/exe", arguments[0], "hardened", NULL);
  }
  @autoreleasepool {
    IMP doubled = imp_implementationWithBlock(^(id self, int value) {
      return 2 * value;
    });
    assert(((int (*)(id, SEL, int))doubled)(Relay.class, @selector(twice:), 21) == 42);
    assert([(NSString *)[[Relay new] autorelease] length] == 9);
  }
}
