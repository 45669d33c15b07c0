/* GNUstep's hooks: function pointers that a program or a Foundation may set. */
#ifndef OBJC_CORE_HOOKS_H
#define OBJC_CORE_HOOKS_H

#include "runtime.h"

/* Asked by objc_getClass about a name that it does not know. */
OBJC_EXPORT Class (*_objc_lookup_class)(const char *name);
/* Told of each class (with a NULL category) and each category as it loads. */
OBJC_EXPORT void (*_objc_load_callback)(Class cls, struct objc_category *category);

/* When no method is found: first another receiver to try, or nil; then a function to call instead. */
OBJC_EXPORT id (*objc_proxy_lookup)(id receiver, SEL selector);
OBJC_EXPORT IMP (*__objc_msg_forward2)(id receiver, SEL selector);
/* The older form, which is asked only while __objc_msg_forward2 is NULL. */
OBJC_EXPORT struct objc_slot *(*__objc_msg_forward3)(id receiver, SEL selector);

/* Asked on a weak load of an object that counts its own references: the object, not retained, or nil if it is dying. */
OBJC_EXPORT id (*_objc_weak_load)(id object);

/* Runs when nothing catches an exception. */
OBJC_EXPORT void (*_objc_unexpected_exception)(id exception);
/* Names a class whose +exceptionWithForeignException: wraps another language's exception for @catch. */
OBJC_EXPORT Class (*_objc_class_for_boxing_foreign_exception)(int64_t exceptionClass);

/* These exist so that programs which set them link. They are never called: sends compare no types. */
OBJC_EXPORT IMP (*_objc_selector_type_mismatch2)(Class cls, SEL selector, struct objc_slot2 *found);
OBJC_EXPORT struct objc_slot *(*_objc_selector_type_mismatch)(Class cls, SEL selector, struct objc_slot *found);

/* Returns ENOTSUP unless objc_test_capability reports OBJC_CAP_TRACING. */
typedef IMP (*objc_tracing_hook)(id receiver, SEL selector, IMP method, int returning, void *result);
OBJC_EXPORT int objc_registerTracingHook(SEL selector, objc_tracing_hook hook);

#endif
