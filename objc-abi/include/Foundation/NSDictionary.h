/* The read-only table in which an observer is told of a change. A program cannot make one. */
#ifndef OBJC_CORE_FOUNDATION_NSDICTIONARY_H
#define OBJC_CORE_FOUNDATION_NSDICTIONARY_H

#include "NSObject.h"

@interface NSDictionary<__covariant Key, __covariant Value> : NSObject <NSCopying>
@property(readonly) NSUInteger count;
- (Value)objectForKey:(Key)key;
- (Value)objectForKeyedSubscript:(Key)key;
@end

#endif
