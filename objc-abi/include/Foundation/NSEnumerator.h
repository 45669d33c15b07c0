/* What a class of your own adopts to work in `for (item in collection)`. */
#ifndef OBJC_CORE_FOUNDATION_NSENUMERATOR_H
#define OBJC_CORE_FOUNDATION_NSENUMERATOR_H

#include "NSObject.h"

typedef struct {
  unsigned long state;
  id __unsafe_unretained *itemsPtr;
  unsigned long *mutationsPtr;
  unsigned long extra[5];
} NSFastEnumerationState;

@protocol NSFastEnumeration
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id __unsafe_unretained[])buffer
                                    count:(NSUInteger)length;
@end

#endif
