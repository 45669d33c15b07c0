/* Immutable sets of objects, told apart by -hash and -isEqual:. */
#ifndef OBJC_CORE_FOUNDATION_NSSET_H
#define OBJC_CORE_FOUNDATION_NSSET_H

#include "NSArray.h"

/* A subclass overrides -count, -member: and -objectEnumerator. */
@interface NSSet<__covariant Member> : NSObject <NSCopying, NSFastEnumeration>
/* A member that is nil throws NSInvalidArgumentException. */
+ (instancetype)set;
+ (instancetype)setWithObject:(Member)object;
+ (instancetype)setWithObjects:(Member)first, ... NS_REQUIRES_NIL_TERMINATION;
+ (instancetype)setWithObjects:(const Member[])objects count:(NSUInteger)count;
+ (instancetype)setWithArray:(NSArray<Member> *)array;
- (instancetype)initWithObjects:(const Member[])objects count:(NSUInteger)count;

@property(readonly) NSUInteger count;
- (Member)member:(Member)object;
- (BOOL)containsObject:(Member)object;
- (Member)anyObject;
@property(readonly, copy) NSArray<Member> *allObjects;
- (NSEnumerator<Member> *)objectEnumerator;

- (BOOL)isEqualToSet:(NSSet<Member> *)other;

- (NSSet<Member> *)setByAddingObject:(Member)object;
- (NSSet<Member> *)setByAddingObjectsFromSet:(NSSet<Member> *)other;
- (NSSet<Member> *)setByAddingObjectsFromArray:(NSArray<Member> *)other;
@end

#endif
