/* Immutable tables of objects, as @{...} makes them. */
#ifndef OBJC_CORE_FOUNDATION_NSDICTIONARY_H
#define OBJC_CORE_FOUNDATION_NSDICTIONARY_H

#include "NSArray.h"

/* A subclass overrides -count, -objectForKey: and -keyEnumerator. A loop goes through the keys. */
@interface NSDictionary<__covariant Key, __covariant Value> : NSObject <NSCopying, NSFastEnumeration>
/* Keys are copied. A key or value that is nil throws NSInvalidArgumentException. */
+ (instancetype)dictionary;
+ (instancetype)dictionaryWithObject:(Value)value forKey:(Key<NSCopying>)key;
+ (instancetype)dictionaryWithObjectsAndKeys:(id)first, ... NS_REQUIRES_NIL_TERMINATION;
+ (instancetype)dictionaryWithObjects:(const Value[])values forKeys:(const Key<NSCopying>[])keys count:(NSUInteger)count;
- (instancetype)initWithObjects:(const Value[])values forKeys:(const Key<NSCopying>[])keys count:(NSUInteger)count;

@property(readonly) NSUInteger count;
- (Value)objectForKey:(Key)key;
- (Value)objectForKeyedSubscript:(Key)key;
@property(readonly, copy) NSArray<Key> *allKeys;
@property(readonly, copy) NSArray<Value> *allValues;
- (NSEnumerator<Key> *)keyEnumerator;
- (NSEnumerator<Value> *)objectEnumerator;

- (BOOL)isEqualToDictionary:(NSDictionary<Key, Value> *)other;
@end

#endif
