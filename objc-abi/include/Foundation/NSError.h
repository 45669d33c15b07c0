/* Errors as objects. */
#ifndef OBJC_CORE_FOUNDATION_NSERROR_H
#define OBJC_CORE_FOUNDATION_NSERROR_H

#include "NSDictionary.h"
#include "NSString.h"

typedef NSString *NSErrorDomain;
typedef NSString *NSErrorUserInfoKey;

/* Its value is the error's -localizedDescription. */
FOUNDATION_EXPORT NSErrorUserInfoKey const NSLocalizedDescriptionKey;

@interface NSError : NSObject <NSCopying>
+ (instancetype)errorWithDomain:(NSErrorDomain)domain code:(NSInteger)code userInfo:(NSDictionary *)userInfo;
- (instancetype)initWithDomain:(NSErrorDomain)domain code:(NSInteger)code userInfo:(NSDictionary *)userInfo;

@property(readonly, copy) NSErrorDomain domain;
@property(readonly) NSInteger code;
@property(readonly, copy) NSDictionary<NSErrorUserInfoKey, id> *userInfo;
@property(readonly, copy) NSString *localizedDescription;
@end

#endif
