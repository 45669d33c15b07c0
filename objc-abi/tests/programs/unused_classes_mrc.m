// A library's classes under a root of its own, asked about before anything has been sent to them.
#include <dlfcn.h>
#include <objc/objc-arc.h>

#include "support.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

OBJC_ROOT_CLASS
@interface Root {
  Class isa;
}
+ (id)new;
- (int)answer;
@end

#ifdef PLUGIN

@implementation Root
+ (id)new { return class_createInstance(self, 0); }
- (int)answer { return 0; }
@end

#define ANSWERING(name, superclass, number) \
  @interface name : superclass              \
  @end                                      \
  @implementation name                      \
  - (int)answer { return number; }          \
  - (void)only##name {}                     \
  + (void)ofClass##name {}                  \
  @end

ANSWERING(Asked, Root, 1)
ANSWERING(Found, Root, 2)
ANSWERING(Listed, Root, 3)
ANSWERING(Replaced, Root, 4)
ANSWERING(Extended, Root, 5)
ANSWERING(Parent, Root, 6)
ANSWERING(Child, Parent, 7)
ANSWERING(Added, Root, 8)

@implementation Extended (Later)
- (int)answer { return 50; }
@end

int retains;

@interface Counted : Root
@end

@implementation Counted
- (id)retain { return retains++, self; }
@end

#else

static int ninety(id self, SEL selector) { return 90; }

static int answer(const char *name) {
  id object = [objc_getClass(name) new];
  int result = [object answer];
  object_dispose(object);
  return result;
}

int main(int count, char **arguments) {
  void *library = dlopen(arguments[1], RTLD_NOW);
  assert(library);
  assert(class_respondsToSelector(objc_getClass("Asked"), sel_getUid("onlyAsked")));
  assert(class_getClassMethod(objc_getClass("Found"), sel_getUid("ofClassFound")));
  assert(class_getInstanceMethod(objc_getClass("Child"), sel_getUid("onlyParent")));

  unsigned listed;
  free(class_copyMethodList(objc_getClass("Listed"), &listed));
  assert(listed == 2);

  assert(class_replaceMethod(objc_getClass("Replaced"), @selector(answer), (IMP)ninety, "i@:"));
  assert(!class_addMethod(objc_getClass("Added"), @selector(answer), (IMP)ninety, "i@:"));
  assert(answer("Replaced") == 90 && answer("Added") == 8 && answer("Extended") == 50);

  id object = [objc_getClass("Root") new];
  object_setClass(object, objc_getClass("Counted"));
  objc_retain(object);
  assert(*(int *)dlsym(library, "retains") == 1);
  object_dispose(object);
}

#endif
