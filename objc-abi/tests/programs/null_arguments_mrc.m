// The C functions answer NULL as Apple documents.
#import <Foundation/Foundation.h>
#include <objc/objc-arc.h>

#include "support.h"

// Also checks that the count, which the call names as `count`, is set to zero.
#define assert_empty(call)                                                                                             \
  do {                                                                                                                 \
    unsigned count = 9;                                                                                                \
    assert(!(call) && count == 0);                                                                                     \
  } while (0)

@interface Plain : NSObject {
  id link;
}
@end
@implementation Plain
- (int)one {
  return 1;
}
@end

static void classes(Class cls, SEL selector, IMP imp) {
  assert_text(class_getName(Nil), "nil");
  assert(!objc_getClass(NULL) && !objc_lookUpClass(NULL) && !objc_getMetaClass(NULL) && !objc_getMetaClass("Nothing"));
  assert(!class_getSuperclass(Nil) && !class_isMetaClass(Nil) && !class_getInstanceSize(Nil) && !class_getVersion(Nil));
  assert(!class_createInstance(Nil, 0));
  assert(!class_getInstanceMethod(Nil, selector) && !class_getInstanceMethod(cls, NULL));
  assert(!class_getClassMethod(Nil, selector) && !class_getClassMethod(cls, NULL));
  assert(!class_getMethodImplementation(Nil, selector) && !class_getMethodImplementation(cls, NULL));
  assert(!class_respondsToSelector(Nil, selector) && !class_respondsToSelector(cls, NULL));
  assert(!class_getInstanceVariable(Nil, "link") && !class_getInstanceVariable(cls, NULL));
  assert(!class_getClassVariable(Nil, "link") && !class_getProperty(Nil, "a") && !class_getProperty(cls, NULL));
  assert(!class_conformsToProtocol(Nil, @protocol(NSObject)) && !class_conformsToProtocol(cls, nil));
  assert(!class_addMethod(Nil, selector, imp, "v@:") && !class_replaceMethod(Nil, selector, imp, "v@:"));
  assert(!class_addIvar(Nil, "a", 1, 0, "c") && !class_addProtocol(Nil, @protocol(NSObject)));
  assert(!class_addProperty(Nil, "a", NULL, 0) && !class_addProperty(cls, NULL, NULL, 0));
  assert_empty(class_copyMethodList(Nil, &count));
  assert_empty(class_copyIvarList(Nil, &count));
  assert_empty(class_copyPropertyList(Nil, &count));
  assert_empty(class_copyProtocolList(Nil, &count));
  class_setVersion(Nil, 1);

  Method *uncounted = class_copyMethodList(cls, NULL);
  assert(uncounted[0] && !uncounted[1]);
  free(uncounted);
  assert(class_addMethod(cls, @selector(untyped), imp, NULL));
  assert_text(method_getTypeEncoding(class_getInstanceMethod(cls, @selector(untyped))), "");
}

static void objects(id object, Ivar ivar) {
  assert_text(object_getClassName(nil), "nil");
  assert(!object_getClass(nil) && !object_setClass(nil, [Plain class]) && !object_isClass(nil));
  assert(!object_dispose(nil) && !object_getIndexedIvars(nil));
  object_setIvar(nil, ivar, object);
  object_setIvar(object, NULL, object);
  assert(!object_getIvar(nil, ivar) && !object_getIvar(object, NULL) && !object_getIvar(object, ivar));
  void *value = object;
  assert(!object_getInstanceVariable(nil, "link", &value) && !value && !object_setInstanceVariable(nil, "link", NULL));
  assert(!objc_getAssociatedObject(nil, &value));
  objc_removeAssociatedObjects(nil);

  id weak;
  assert(!objc_initWeak(&weak, nil) && !objc_loadWeak(&weak));
  objc_destroyWeak(&weak);
}

static void members(Method method, IMP imp) {
  assert_text(sel_getName(NULL), "<null selector>");
  assert(!sel_registerName(NULL) && sel_isEqual(NULL, NULL) && !sel_isEqual(NULL, @selector(one)));
  assert(!method_getName(NULL) && !method_getImplementation(NULL) && !method_getTypeEncoding(NULL));
  assert(!method_getNumberOfArguments(NULL) && !method_copyReturnType(NULL) && !method_copyArgumentType(NULL, 0));
  char buffer[4] = "xyz";
  method_getReturnType(NULL, buffer, sizeof buffer);
  assert_text(buffer, "");
  assert(!method_setImplementation(NULL, imp) && !method_setImplementation(method, NULL));
  method_exchangeImplementations(method, NULL);
  method_exchangeImplementations(NULL, method);
  assert(method_getImplementation(method) == imp);

  assert(!ivar_getName(NULL) && !ivar_getTypeEncoding(NULL) && !ivar_getOffset(NULL));
  assert(!property_getName(NULL) && !property_getAttributes(NULL) && !property_copyAttributeValue(NULL, "T"));
  assert_empty(property_copyAttributeList(NULL, &count));
}

static void protocols(Protocol *protocol) {
  assert_text(protocol_getName(nil), "nil");
  assert(!objc_getProtocol(NULL) && !protocol_isEqual(protocol, nil));
  assert(!protocol_conformsToProtocol(nil, protocol) && !protocol_conformsToProtocol(protocol, nil));
  assert(!protocol_getMethodDescription(nil, @selector(one), YES, YES).name);
  assert(!protocol_getProperty(nil, "a", YES, YES) && !protocol_getProperty(protocol, NULL, YES, YES));
  assert_empty(protocol_copyMethodDescriptionList(nil, YES, YES, &count));
  assert_empty(protocol_copyPropertyList(nil, &count));
  assert_empty(protocol_copyProtocolList(nil, &count));
}

int main(void) {
  Method one = class_getInstanceMethod([Plain class], @selector(one));
  classes([Plain class], @selector(one), method_getImplementation(one));
  Plain *plain = [Plain new];
  objects(plain, class_getInstanceVariable([Plain class], "link"));
  [plain release];
  members(one, method_getImplementation(one));
  protocols(@protocol(NSCopying));
}
