// Classes made, changed and disposed of at run time.
#import <Foundation/Foundation.h>
#include <objc/hooks.h>

#include "tracked.h"

@protocol Tagged
- (int)tag;
@end

static int tag(id self, SEL _cmd) {
  return 5;
}

static BOOL is_listed(Class cls) {
  unsigned count;
  Class *list = objc_copyClassList(&count);
  assert(objc_getClassList(NULL, 0) == (int)count);
  BOOL found = NO;
  for (unsigned index = 0; index < count; index++) found |= list[index] == cls;
  free(list);
  return found;
}

static Class make_class(void) {
  assert(!objc_allocateClassPair([NSObject class], "Tracked", 0));
  Class made = objc_allocateClassPair([Tracked class], "Made", 0);
  assert(class_addIvar(made, "flag", 1, 0, "c") && class_addIvar(made, "link", sizeof(id), 3, "@"));
  assert(!class_addIvar(made, "flag", 1, 0, "c"));
  assert(class_addMethod(made, @selector(tag), (IMP)tag, "i16@0:8"));
  assert(!objc_getClass("Made"));
  objc_registerClassPair(made);
  assert(objc_getClass("Made") == made && is_listed(made) && is_listed([NSObject class]));
  return made;
}

static void instances(Class made) {
  id object = [made newNamed:"made"];
  Ivar link = class_getInstanceVariable(made, "link");
  assert([object tag] == 5 && ivar_getOffset(link) == (ptrdiff_t)class_getInstanceSize([Tracked class]) + 8);
  assert(!object_getIvar(object, link));
  object_setIvar(object, link, @"linked");
  assert([object_getIvar(object, link) isEqual:@"linked"]);

  assert(object_setClass(object, [Tracked class]) == made && ![object respondsToSelector:@selector(tag)]);
  assert(object_setClass(object, made) == [Tracked class] && [object tag] == 5);
  [object release];
  assert_notes("made");

  id padded = class_createInstance(made, 64);
  char *extra = object_getIndexedIvars(padded);
  assert(extra >= (char *)padded + class_getInstanceSize(made) && !extra[0] && !extra[63]);
  memset(extra, 1, 64);
  assert(!object_dispose(padded));
  assert_notes("");
}

static void root_class(void) {
  Class root = objc_allocateClassPair(Nil, "MadeRoot", 0);
  class_addMethod(root, @selector(tag), (IMP)tag, "i16@0:8");
  objc_registerClassPair(root);
  assert(!class_getSuperclass(root) && class_getInstanceSize(root) == sizeof(Class));
  id object = class_createInstance(root, 0);
  assert([object tag] == 5 && [(id)root tag] == 5);
  object_dispose(object);
}

static Class find_lazily(const char *name) {
  return strcmp(name, "Lazy") == 0 ? [Tracked class] : Nil;
}

int main(void) {
  Class made = make_class();
  instances(made);
  objc_disposeClassPair(made);
  assert(!objc_getClass("Made"));
  instances(make_class());
  root_class();

  class_setVersion([Tracked class], 3);
  assert(class_getVersion([Tracked class]) == 3);
  _objc_lookup_class = find_lazily;
  assert(objc_getClass("Lazy") == [Tracked class] && !objc_lookUpClass("Lazy") && !objc_getClass("Nothing"));
}
