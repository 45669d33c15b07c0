/* Logging, names as strings, and the usual annotations. */
#ifndef OBJC_CORE_FOUNDATION_NSOBJCRUNTIME_H
#define OBJC_CORE_FOUNDATION_NSOBJCRUNTIME_H

#include <stdarg.h>

#include "../objc/NSObject.h"

#define FOUNDATION_EXPORT OBJC_EXPORT
#define FOUNDATION_EXTERN OBJC_EXPORT
#define NS_INLINE static __inline__
#define NS_ROOT_CLASS OBJC_ROOT_CLASS
#define NS_RETURNS_RETAINED OBJC_RETURNS_RETAINED
#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))
#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))
#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#define NS_REQUIRES_SUPER __attribute__((objc_requires_super))
#define NS_REQUIRES_NIL_TERMINATION __attribute__((sentinel(0, 1)))
#define NS_UNAVAILABLE __attribute__((unavailable))
#define NS_NOESCAPE __attribute__((noescape))
#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))
#define NS_FORMAT_FUNCTION(text, first) __attribute__((format(__NSString__, text, first)))
#define NS_ASSUME_NONNULL_BEGIN _Pragma("clang assume_nonnull begin")
#define NS_ASSUME_NONNULL_END _Pragma("clang assume_nonnull end")

/* Both follow `typedef`. C++ would refuse to combine an enum's values with |, so there the options are plain integers. */
#ifdef __cplusplus
#define NS_ENUM(type, name) type name##_Underlying; enum name : type
#define NS_OPTIONS(type, name) type name; enum : type
#else
#define NS_ENUM(type, name) enum name : type name; enum name : type
#define NS_OPTIONS(type, name) NS_ENUM(type, name)
#endif

#ifndef MIN
#define MIN(a, b) ({ __typeof__(a) min_a_ = (a); __typeof__(b) min_b_ = (b); min_a_ < min_b_ ? min_a_ : min_b_; })
#endif
#ifndef MAX
#define MAX(a, b) ({ __typeof__(a) max_a_ = (a); __typeof__(b) max_b_ = (b); max_a_ < max_b_ ? max_b_ : max_a_; })
#endif

#define NSNotFound NSIntegerMax

#ifdef __OBJC__

/* Each answers nil with nil. */
FOUNDATION_EXPORT NSString *NSStringFromClass(Class cls);
FOUNDATION_EXPORT NSString *NSStringFromSelector(SEL selector);
FOUNDATION_EXPORT NSString *NSStringFromProtocol(Protocol *protocol);
FOUNDATION_EXPORT Class NSClassFromString(NSString *name);
FOUNDATION_EXPORT SEL NSSelectorFromString(NSString *name);
FOUNDATION_EXPORT Protocol *NSProtocolFromString(NSString *name);

/* Writes a line to standard error. The format is printf's, with %@ for an object's -description. */
FOUNDATION_EXPORT void NSLogv(NSString *format, va_list arguments) NS_FORMAT_FUNCTION(1, 0);

NS_FORMAT_FUNCTION(1, 2) NS_INLINE void NSLog(NSString *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  NSLogv(format, arguments);
  va_end(arguments);
}

#endif

#endif
