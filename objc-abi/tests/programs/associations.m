// Associated objects.
#import <Foundation/Foundation.h>

#include "tracked.h"

static char key, other;

static void attach(id owner, const void *under, const char *name, objc_AssociationPolicy policy) {
  HELD Tracked *value = [Tracked newNamed:name];
  objc_setAssociatedObject(owner, under, value, policy);
  RELEASE(value);
}

// The name of what is attached, or "nil".
static const char *attached(id owner, const void *under) {
  @autoreleasepool {
    return [(Tracked *)objc_getAssociatedObject(owner, under) name] ?: "nil";
  }
}

static void policies(id owner) {
  attach(owner, &key, "first", OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  assert_text(attached(owner, &key), "first");
  assert_text(attached(owner, &other), "nil");
  attach(owner, &key, "second", OBJC_ASSOCIATION_RETAIN);
  assert_notes("first");
  attach(owner, &key, "original", OBJC_ASSOCIATION_COPY_NONATOMIC);
  assert_notes("second original");
  assert_text(attached(owner, &key), "copy");
  objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_ASSIGN);
  assert_notes("copy");

  attach(owner, &key, "unretained", OBJC_ASSOCIATION_ASSIGN);
  assert_notes("unretained");
  attach(owner, &other, "removed", OBJC_ASSOCIATION_RETAIN);
  objc_removeAssociatedObjects(owner);
  assert_notes("removed");
  assert_text(attached(owner, &other), "nil");
}

int main(void) {
  HELD Tracked *owner = [Tracked newNamed:"owner"];
  policies(owner);
  attach(owner, &key, "outlives", OBJC_ASSOCIATION_RETAIN);
  assert(object_getClass(owner) == [Tracked class]);
  RELEASE(owner);
  assert_notes("owner outlives");

  policies([Tracked class]);
  policies(@"tagged");
  policies(@"a static literal");
}
