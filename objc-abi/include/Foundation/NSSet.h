/* An immutable set of strings: enough to name the key paths that a key depends on. */
#ifndef OBJC_CORE_FOUNDATION_NSSET_H
#define OBJC_CORE_FOUNDATION_NSSET_H

#include "NSObject.h"

/* Adding anything but a string throws NSInvalidArgumentException. */
@interface NSSet<__covariant Member> : NSObject <NSCopying>
+ (instancetype)set;
+ (instancetype)setWithObject:(Member)object;
+ (instancetype)setWithObjects:(Member)first, ... __attribute__((sentinel(0, 1)));

- (NSSet<Member> *)setByAddingObject:(Member)object;
- (NSSet<Member> *)setByAddingObjectsFromSet:(NSSet<Member> *)other;

@property(readonly) NSUInteger count;
- (BOOL)containsObject:(Member)object;
@end

#endif
