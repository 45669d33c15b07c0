/* The types and macros that every other header builds on. */
#ifndef OBJC_CORE_BASE_H
#define OBJC_CORE_BASE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Portable code tests these to learn which runtime's interface it has. */
#ifndef __GNUSTEP_RUNTIME__
#define __GNUSTEP_RUNTIME__ 1
#endif
#define __GNUSTEP_MSGSEND__ 1

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

#ifdef __cplusplus
#define OBJC_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define OBJC_EXPORT extern __attribute__((visibility("default")))
#endif

/* What GNUstep's headers mark their declarations with. */
#define OBJC_PUBLIC
#define OBJC_NONPORTABLE
#define OBJC_DEPRECATED

#if defined(__OBJC__) && defined(__clang__)
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#else
#define OBJC_ROOT_CLASS
#define OBJC_RETURNS_RETAINED
#endif

#if __has_feature(objc_arc)
#define OBJC_ARC_UNAVAILABLE __attribute__((unavailable("not available with automatic reference counting")))
#else
#define OBJC_ARC_UNAVAILABLE
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#endif

typedef struct objc_class *Class;
typedef struct objc_object {
  Class isa;
} *id;

/* Two selectors of one name can differ as pointers: compare them with sel_isEqual. */
typedef struct objc_selector *SEL;

/* A method's function. Cast it to the method's real type before calling it. */
typedef id (*IMP)(id, SEL, ...);

typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct objc_property *objc_property_t;
typedef struct objc_category *Category;

#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_protocol Protocol;
#endif

typedef unsigned char BOOL;

#ifndef YES
#if __has_feature(objc_bool)
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define OBJC_NULL nullptr
#else
#define OBJC_NULL NULL
#endif
#ifndef nil
#define nil OBJC_NULL
#endif
#ifndef Nil
#define Nil OBJC_NULL
#endif

#endif
