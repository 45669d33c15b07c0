/* Immutable lists of objects, as @[...] makes them. */
#ifndef OBJC_CORE_FOUNDATION_NSARRAY_H
#define OBJC_CORE_FOUNDATION_NSARRAY_H

#include "NSEnumerator.h"

/* A subclass overrides -count and -objectAtIndex:. */
@interface NSArray<__covariant Member> : NSObject <NSCopying, NSFastEnumeration>
/* A member that is nil throws NSInvalidArgumentException. */
+ (instancetype)array;
+ (instancetype)arrayWithObject:(Member)object;
+ (instancetype)arrayWithObjects:(Member)first, ... NS_REQUIRES_NIL_TERMINATION;
+ (instancetype)arrayWithObjects:(const Member[])objects count:(NSUInteger)count;
+ (instancetype)arrayWithArray:(NSArray<Member> *)array;
- (instancetype)initWithObjects:(const Member[])objects count:(NSUInteger)count;

@property(readonly) NSUInteger count;
/* An index past the end throws NSRangeException. */
- (Member)objectAtIndex:(NSUInteger)index;
- (Member)objectAtIndexedSubscript:(NSUInteger)index;
@property(readonly) Member firstObject;
@property(readonly) Member lastObject;
- (NSEnumerator<Member> *)objectEnumerator;

/* These ask -isEqual:. An object that is not there has the index NSNotFound. */
- (NSUInteger)indexOfObject:(Member)object;
- (BOOL)containsObject:(Member)object;
- (BOOL)isEqualToArray:(NSArray<Member> *)other;

- (NSArray<Member> *)arrayByAddingObject:(Member)object;
- (NSArray<Member> *)arrayByAddingObjectsFromArray:(NSArray<Member> *)other;
- (NSString *)componentsJoinedByString:(NSString *)separator;
@end

#endif
