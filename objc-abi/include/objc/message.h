/* Sending messages by hand. */
#ifndef OBJC_CORE_MESSAGE_H
#define OBJC_CORE_MESSAGE_H

#include "base.h"

/* A send to `super`: the receiver, and the class at which the search starts. */
struct objc_super {
  __unsafe_unretained id receiver;
  Class super_class;
};

/* Cast each of these to the method's real type before calling it. A method that returns a struct in memory needs the
 * _stret form, and on x86-64 one that returns long double needs _fpret. */
OBJC_EXPORT id objc_msgSend(id self, SEL selector, ...);
OBJC_EXPORT void objc_msgSend_stret(id self, SEL selector, ...);
OBJC_EXPORT long double objc_msgSend_fpret(id self, SEL selector, ...);
OBJC_EXPORT id objc_msgSendSuper(struct objc_super *target, SEL selector, ...);
OBJC_EXPORT void objc_msgSendSuper_stret(struct objc_super *target, SEL selector, ...);
OBJC_EXPORT id method_invoke(id self, Method method, ...);
OBJC_EXPORT void method_invoke_stret(id self, Method method, ...);

/* As a method's function, these forward the message as though the method did not exist. */
OBJC_EXPORT id _objc_msgForward(id self, SEL selector, ...);
OBJC_EXPORT void _objc_msgForward_stret(id self, SEL selector, ...);

/* The function that a send would call; never NULL. */
OBJC_EXPORT IMP objc_msg_lookup(id receiver, SEL selector);
OBJC_EXPORT IMP objc_msg_lookup_super(struct objc_super *target, SEL selector);
/* The same, but it may replace the receiver with the one that objc_proxy_lookup names. */
OBJC_EXPORT IMP objc_msg_lookup2(__unsafe_unretained id *receiver, SEL selector);

#endif
