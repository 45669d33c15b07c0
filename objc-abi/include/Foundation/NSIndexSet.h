/* The indexes at which an observed list has changed. */
#ifndef OBJC_CORE_FOUNDATION_NSINDEXSET_H
#define OBJC_CORE_FOUNDATION_NSINDEXSET_H

#include "NSRange.h"

@interface NSIndexSet : NSObject <NSCopying>
+ (instancetype)indexSetWithIndexesInRange:(NSRange)range;

@property(readonly) NSUInteger count;
/* Both are NSNotFound if the set is empty. */
@property(readonly) NSUInteger firstIndex;
@property(readonly) NSUInteger lastIndex;
- (BOOL)containsIndex:(NSUInteger)index;
@end

#endif
