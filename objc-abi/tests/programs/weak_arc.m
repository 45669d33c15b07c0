// Weak variables, ivars and properties.
#import <Foundation/Foundation.h>

#include "tracked.h"

@interface Child : NSObject
@property(weak) id parent;
@end
@implementation Child
@end

static __weak id observed;

@interface Dying : NSObject
@end
@implementation Dying
- (void)dealloc {
  note(observed ? "visible" : "cleared");
}
@end

static void cleared_at_death(void) {
  HELD id target = [Tracked newNamed:"target"];
  __weak id many[100];
  for (int index = 0; index < 100; index++) many[index] = target;
  __weak id copy = many[0];
  Child *child = [Child new];
  child.parent = target;
  @autoreleasepool {
    assert(many[99] == target && copy == target && child.parent == target);
  }
  target = nil;
  assert_notes("target");
  for (int index = 0; index < 100; index++) assert(!many[index]);
  assert(!copy && !child.parent);
}

static void reassigned(void) {
  HELD id first = [Tracked newNamed:"first"];
  HELD id second = [Tracked newNamed:"second"];
  __weak id weak = first;
  weak = second;
  first = nil;
  assert(weak == second);
  weak = nil;
  second = nil;
  assert_notes("first second");
}

static void holder_dies_first(void) {
  HELD id target = [Tracked newNamed:"target"];
  for (int count = 0; count < 100; count++) [Child new].parent = target;
  target = nil;
  assert_notes("target");
}

int main(void) {
  cleared_at_death();
  reassigned();
  holder_dies_first();

  HELD id dying = [Dying new];
  observed = dying;
  dying = nil;
  assert_notes("cleared");

  __weak id cls = [Child class], tagged = @"tag", literal = @"a static literal";
  assert(cls == [Child class] && [tagged isEqual:@"tag"] && [literal isEqual:@"a static literal"]);
}
