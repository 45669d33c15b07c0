/* The root class. A program that brings its own NSObject leaves this header out. */
#ifndef OBJC_CORE_NSOBJECT_H
#define OBJC_CORE_NSOBJECT_H

#include "runtime.h"

/* The other headers do not check this, since configure scripts read them without the flag. */
#if defined(__OBJC__) && __OBJC_GNUSTEP_RUNTIME_ABI__ + 0 < 20
#error "this libobjc runs code that clang has compiled with -fobjc-runtime=gnustep-2.2; add that flag"
#endif

typedef long NSInteger;
typedef unsigned long NSUInteger;
#define NSIntegerMin LONG_MIN
#define NSIntegerMax LONG_MAX
#define NSUIntegerMax ULONG_MAX

/* Zones are ignored. */
typedef struct _NSZone NSZone;

#ifdef __OBJC__

@class NSInvocation, NSMethodSignature, NSString;

@protocol NSObject
- (BOOL)isEqual:(id)other;
@property(readonly) NSUInteger hash;
@property(readonly, copy) NSString *description;

- (instancetype)self;
- (Class)class;
@property(readonly) Class superclass;
- (BOOL)isProxy;
- (BOOL)isKindOfClass:(Class)cls;
- (BOOL)isMemberOfClass:(Class)cls;
- (BOOL)conformsToProtocol:(Protocol *)protocol;
- (BOOL)respondsToSelector:(SEL)selector;

- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)object;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

- (instancetype)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (instancetype)autorelease OBJC_ARC_UNAVAILABLE;
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;

@optional
@property(readonly, copy) NSString *debugDescription;
@end

@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone *)zone;
@end

/* Code that names a root's isa links to its offset, which is zero. The library cannot export a symbol with "#" in it. */
#define OBJC_DEFINE_ISA_OFFSET(root) \
  __attribute__((weak, visibility("hidden"))) int _objc_isa_offset_##root __asm__("__objc_ivar_offset_" #root ".isa.#")

OBJC_DEFINE_ISA_OFFSET(NSObject);

OBJC_ROOT_CLASS
@interface NSObject <NSObject> {
  Class isa;
}

+ (void)load;
+ (void)initialize;

+ (instancetype)alloc;
+ (instancetype)allocWithZone:(NSZone *)zone;
+ (instancetype)new;
- (instancetype)init;
- (void)dealloc;

/* These send -copyWithZone: and -mutableCopyWithZone:. */
- (id)copy;
- (id)mutableCopy;

+ (Class)class;
+ (Class)superclass;
+ (NSString *)description;
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol *)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;
+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)selector;
- (IMP)methodForSelector:(SEL)selector;

/* A message that finds no method goes through these, in this order. */
+ (BOOL)resolveInstanceMethod:(SEL)selector;
+ (BOOL)resolveClassMethod:(SEL)selector;
- (id)forwardingTargetForSelector:(SEL)selector;
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
- (void)forwardInvocation:(NSInvocation *)invocation;
- (void)doesNotRecognizeSelector:(SEL)selector;

@end

#endif

#endif
