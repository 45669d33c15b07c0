/* What Foundation throws. */
#ifndef OBJC_CORE_FOUNDATION_NSEXCEPTION_H
#define OBJC_CORE_FOUNDATION_NSEXCEPTION_H

#include "NSString.h"

typedef NSString *NSExceptionName;

FOUNDATION_EXPORT NSExceptionName const NSGenericException;
FOUNDATION_EXPORT NSExceptionName const NSRangeException;
FOUNDATION_EXPORT NSExceptionName const NSInvalidArgumentException;
FOUNDATION_EXPORT NSExceptionName const NSInternalInconsistencyException;

@interface NSException : NSObject <NSCopying>
/* `userInfo` is any object, or nil. */
+ (instancetype)exceptionWithName:(NSExceptionName)name reason:(NSString *)reason userInfo:(id)userInfo;
- (instancetype)initWithName:(NSExceptionName)name reason:(NSString *)reason userInfo:(id)userInfo;

@property(readonly, copy) NSExceptionName name;
@property(readonly, copy) NSString *reason;
@property(readonly, strong) id userInfo;

- (void)raise;
/* Throws a new exception. The format of its reason is NSLog's. */
+ (void)raise:(NSExceptionName)name format:(NSString *)format, ... NS_FORMAT_FUNCTION(2, 3);
@end

#endif
