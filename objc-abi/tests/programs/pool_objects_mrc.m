// NSAutoreleasePool.
#import <Foundation/Foundation.h>

#include "tracked.h"

@interface NotingPool : NSAutoreleasePool
@end
@implementation NotingPool
- (void)dealloc {
  note("pool");
  [super dealloc];
}
@end

static void leave(const char *name) {
  [[Tracked newNamed:name] autorelease];
}

int main(void) {
  NSAutoreleasePool *outer = [[NSAutoreleasePool alloc] init];
  leave("outer");
  NSAutoreleasePool *inner = [NSAutoreleasePool new];
  leave("first");
  leave("second");
  [inner release];
  assert_notes("second first");

  assert_raises(NSInvalidArgumentException, [outer retain]);
  assert_raises(NSInvalidArgumentException, [outer autorelease]);

  // A pool that is left open ends with the one around it, of either kind.
  @autoreleasepool {
    [NotingPool new];
    leave("abandoned");
  }
  assert_notes("abandoned pool");
  @try {
    [NotingPool new];
    leave("thrown");
    [NSException raise:NSGenericException format:@"out"];
  } @catch (NSException *exception) {
    assert_text(exception.reason.UTF8String, "out");
  }
  assert_notes("");
  [outer drain];
  assert_notes("thrown pool outer");

  [[NotingPool alloc] release];
  [[NotingPool new] drain];
  assert_notes("pool pool");
}
