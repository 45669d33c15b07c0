/* Errors as objects. */
#ifndef OBJC_CORE_FOUNDATION_NSERROR_H
#define OBJC_CORE_FOUNDATION_NSERROR_H

#include "NSString.h"

typedef NSString *NSErrorDomain;

@interface NSError : NSObject <NSCopying>
/* `userInfo` is nil or an object that Rust knows to be thread-safe, such as a string. */
+ (instancetype)errorWithDomain:(NSErrorDomain)domain code:(NSInteger)code userInfo:(id)userInfo;
- (instancetype)initWithDomain:(NSErrorDomain)domain code:(NSInteger)code userInfo:(id)userInfo;

@property(readonly, copy) NSErrorDomain domain;
@property(readonly) NSInteger code;
@property(readonly, strong) id userInfo;
@property(readonly, copy) NSString *localizedDescription;
@end

#endif
