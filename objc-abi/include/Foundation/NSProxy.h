/* A second root class, for objects that forward nearly every message. It has no -init. */
#ifndef OBJC_CORE_FOUNDATION_NSPROXY_H
#define OBJC_CORE_FOUNDATION_NSPROXY_H

#include "NSObject.h"

OBJC_DEFINE_ISA_OFFSET(NSProxy);

NS_ROOT_CLASS
@interface NSProxy <NSObject> {
  Class isa;
}

+ (id)alloc;
+ (Class)class;
- (void)dealloc;

- (id)forwardingTargetForSelector:(SEL)selector;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation *)invocation;

@end

#endif
