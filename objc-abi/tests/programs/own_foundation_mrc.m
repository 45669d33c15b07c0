// A program that brings its own NSObject and string classes, and forwards through the hooks.
#include <objc/hooks.h>
#include <objc/objc-arc.h>

#include "support.h"

OBJC_ROOT_CLASS
@interface NSObject {
  Class isa;
}
@end

@implementation NSObject
+ (id)new {
  return class_createInstance(self, 0);
}
+ (Class)class {
  return self;
}
// Tells the runtime that it may count references without sending -retain and -release.
- (void)_ARCCompliantRetainRelease {
}
- (void)dealloc {
  note("dealloc");
  object_dispose(self);
}
- (int)mine {
  return 1;
}
@end

@interface NSString : NSObject
@end
@implementation NSString
@end

@interface NSConstantString : NSString {
@public
  uint32_t flags, length, size, hash;
  const char *text;
}
@end
@implementation NSConstantString
@end

@interface Helper : NSObject
@end
@implementation Helper
- (int)help {
  return 2;
}
@end

@protocol Missing
- (int)missing;
@end

static id helper;

static id find_proxy(id receiver, SEL selector) {
  return class_respondsToSelector([Helper class], selector) ? helper : nil;
}

static int three(id self, SEL _cmd) {
  return 3;
}

static IMP find_forwarder(id receiver, SEL selector) {
  return (IMP)three;
}

int main(void) {
  assert(objc_getClass("NSObject") == [NSObject class] && class_getSuperclass([Helper class]) == [NSObject class]);
  assert(!class_respondsToSelector([NSObject class], @selector(description)));

  NSConstantString *literal = (NSConstantString *)@"longer than a pointer";
  assert(object_getClass(literal) == [NSConstantString class] && [literal mine] == 1 && literal->length == 21);
  assert_text(literal->text, "longer than a pointer");

  id object = [NSObject new], weak;
  helper = [Helper new];
  objc_proxy_lookup = find_proxy;
  __objc_msg_forward2 = find_forwarder;
  assert([object mine] == 1 && [object help] == 2 && [object missing] == 3);

  objc_initWeak(&weak, object);
  objc_release(object);
  assert_notes("dealloc");
  assert(!objc_loadWeakRetained(&weak));
}
