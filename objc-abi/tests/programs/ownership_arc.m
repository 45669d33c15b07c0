// ARC: strong variables and ivars, results, out-parameters and the order of destruction.
#import <Foundation/Foundation.h>

#include "tracked.h"

@interface Owner : Tracked
@property(nonatomic) Tracked *first, *second;
@end
@implementation Owner
@end

@interface Subowner : Owner
@property(nonatomic) Tracked *third;
@end
@implementation Subowner
- (void)dealloc {
  // Retaining a dying object neither revives it nor starts a second -dealloc.
  HELD id again = self;
  note(again ? "sub" : "nil");
}
@end

@interface Failing : Tracked
@end
@implementation Failing
- (instancetype)init {
  self = [super init];
  self.name = "failed";
  return nil;
}
@end

__attribute__((noinline)) static Tracked *make(const char *name) {
  return [Tracked newNamed:name];
}

__attribute__((noinline)) static void make_into(Tracked **result) {
  *result = [Tracked newNamed:"out"];
}

int main(void) {
  {
    HELD Tracked *variable = [Tracked newNamed:"old"];
    variable = [Tracked newNamed:"new"];
    assert_notes("old");
  }
  assert_notes("new");

  @autoreleasepool {
    HELD Subowner *owner = [Subowner newNamed:"owner"];
    owner.first = [Tracked newNamed:"first"];
    owner.second = [Tracked newNamed:"second"];
    owner.third = [Tracked newNamed:"third"];
  }
  assert_notes("sub owner third second first");

  HELD Tracked *kept;
  @autoreleasepool {
    kept = make("kept");
    make("dropped");
  }
  assert_notes("dropped");
  @autoreleasepool {
    make_into(&kept);
  }
  assert_notes("kept");

  void *bridged = (__bridge_retained void *)kept;
  kept = nil;
  assert_notes("");
  (void)(__bridge_transfer id)bridged;
  assert_notes("out");

  assert(![Failing new]);
  assert_notes("failed");
}
