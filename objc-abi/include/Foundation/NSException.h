/* What Foundation throws. */
#ifndef OBJC_CORE_FOUNDATION_NSEXCEPTION_H
#define OBJC_CORE_FOUNDATION_NSEXCEPTION_H

#include "NSDictionary.h"
#include "NSString.h"

typedef NSString *NSExceptionName;

FOUNDATION_EXPORT NSExceptionName const NSGenericException;
FOUNDATION_EXPORT NSExceptionName const NSRangeException;
FOUNDATION_EXPORT NSExceptionName const NSInvalidArgumentException;
FOUNDATION_EXPORT NSExceptionName const NSInternalInconsistencyException;

@interface NSException : NSObject <NSCopying>
+ (instancetype)exceptionWithName:(NSExceptionName)name reason:(NSString *)reason userInfo:(NSDictionary *)userInfo;
- (instancetype)initWithName:(NSExceptionName)name reason:(NSString *)reason userInfo:(NSDictionary *)userInfo;

@property(readonly, copy) NSExceptionName name;
@property(readonly, copy) NSString *reason;
@property(readonly, copy) NSDictionary *userInfo;

- (void)raise;
/* Throws a new exception. The format of its reason is NSLog's. */
+ (void)raise:(NSExceptionName)name format:(NSString *)format, ... NS_FORMAT_FUNCTION(2, 3);
@end

/* A failed assertion logs where it is, and throws NSInternalInconsistencyException. After the condition come a format
 * and its arguments. With NS_BLOCK_ASSERTIONS defined, nothing is evaluated. */
#ifdef NS_BLOCK_ASSERTIONS
#define NSCAssert(condition, ...) ((void)0)
#else
#define NSCAssert(condition, ...)                                                           \
  do {                                                                                      \
    if (__builtin_expect(!(condition), 0)) {                                                \
      NSLog(@"*** Assertion failure in %s, %s:%d", __PRETTY_FUNCTION__, __FILE__, __LINE__); \
      [NSException raise:NSInternalInconsistencyException format:__VA_ARGS__];              \
    }                                                                                       \
  } while (0)
#endif

#define NSAssert NSCAssert
#define NSCParameterAssert(condition) NSCAssert(condition, @"Invalid parameter not satisfying: %s", #condition)
#define NSParameterAssert NSCParameterAssert

#define NSAssert1 NSAssert
#define NSAssert2 NSAssert
#define NSAssert3 NSAssert
#define NSAssert4 NSAssert
#define NSAssert5 NSAssert
#define NSCAssert1 NSCAssert
#define NSCAssert2 NSCAssert
#define NSCAssert3 NSCAssert
#define NSCAssert4 NSCAssert
#define NSCAssert5 NSCAssert

#endif
