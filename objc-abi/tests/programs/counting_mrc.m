// Code that replaces `retain` is really called, and is free to use the runtime.
#include <objc/hooks.h>
#include <objc/objc-arc.h>

#import <Foundation/Foundation.h>

#include "support.h"

@interface Holder : NSObject
@property(retain) id value;
@end

@implementation Holder
@end

static Holder *holders[300];
static BOOL is_retaining;

// Its `retain` uses enough atomic properties to meet every lock that they share.
@interface Nosy : NSObject
@end

@implementation Nosy
- (id)retain {
  if (!is_retaining) {
    is_retaining = YES;
    for (int index = 1; index < 300; index++) holders[index].value = holders[index].value;
    is_retaining = NO;
  }
  return [super retain];
}
@end

__attribute__((objc_root_class))
@interface OwnCount {
  Class isa;
@public
  int count;
}
@end

@implementation OwnCount
- (id)retain {
  count++;
  return self;
}
- (void)release {
  count--;
}
@end

static id if_alive(id object) { return ((OwnCount *)object)->count > 0 ? object : nil; }

static void the_weak_load_hook_only_says_whether_the_object_lives(void) {
  OwnCount *object = class_createInstance(objc_getClass("OwnCount"), 0);
  object->count = 1;
  id weak;
  _objc_weak_load = if_alive;
  objc_initWeak(&weak, object);
  assert(objc_loadWeakRetained(&weak) == object && object->count == 2);
  object->count = 0;
  assert(objc_loadWeakRetained(&weak) == nil && object->count == 0);
  objc_destroyWeak(&weak);
  _objc_weak_load = NULL;
  object_dispose(object);
}

static id (*usual_retain)(id, SEL);

static id noted_retain(id self, SEL selector) {
  note("retain");
  return usual_retain(self, selector);
}

int main(void) {
  @autoreleasepool {
    for (int index = 0; index < 300; index++) holders[index] = [Holder new];
    Nosy *nosy = [[Nosy new] autorelease];
    holders[0].value = nosy;
    assert(holders[0].value == nosy);
  }
  the_weak_load_hook_only_says_whether_the_object_lives();

  Method retain = class_getInstanceMethod(NSObject.class, @selector(retain));
  usual_retain = (id(*)(id, SEL))method_setImplementation(retain, (IMP)noted_retain);
  [[holders[1] retain] release];
  objc_release(objc_retain(holders[1]));
  assert_notes("retain retain");
}
