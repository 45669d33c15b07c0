// Counting by hand, objects that have no count, and classes that watch their own.
#import <Foundation/Foundation.h>
#include <objc/objc-arc.h>

#include "tracked.h"

@interface Watched : Tracked
@end
@implementation Watched
- (instancetype)retain {
  note("retain");
  return [super retain];
}
- (oneway void)release {
  note("release");
  [super release];
}
- (instancetype)autorelease {
  note("autorelease");
  return [super autorelease];
}
@end

// Called through these, because the optimizer would pair off direct calls.
static id (*volatile retain)(id) = objc_retain;
static void (*volatile release)(id) = objc_release;
static id (*volatile autorelease)(id) = objc_autorelease;

static void counts(void) {
  Tracked *object = [Tracked newNamed:"counted"];
  assert([object retainCount] == 1 && [object retain] == object && retain(object) == object);
  assert([object retainCount] == 3 && object_getRetainCount_np(object) == 3);
  [object release];
  release(object);
  assert_notes("");
  [object release];
  assert_notes("counted");
}

static void overrides(void) {
  Watched *object = [Watched newNamed:"watched"];
  release(retain(object));
  @autoreleasepool {
    autorelease(object);
  }
  assert_notes("retain release autorelease release watched");
}

static void immortals(void) {
  id objects[] = {[Tracked class], @"tag", @"a static literal", @protocol(NSCopying), nil};
  for (int index = 0; index < 5; index++) {
    id object = objects[index];
    Class cls = object_getClass(object);
    assert(retain(object) == object);
    for (int count = 0; count < 3; count++) release(object);
    assert(object_getClass(object) == cls);
  }
  [objects[2] release];
  assert([objects[2] length] == 16 && [objects[0] retainCount] == NSUIntegerMax);
}

int main(void) {
  counts();
  overrides();
  immortals();
}
