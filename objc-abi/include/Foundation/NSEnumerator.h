/* Going through a collection. A class that adopts NSFastEnumeration works in `for (item in collection)`. */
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

@class NSArray<Member>;

/* A subclass overrides -nextObject, which is nil after the last. */
@interface NSEnumerator<Member> : NSObject <NSFastEnumeration>
- (Member)nextObject;
/* Those that are left. */
@property(readonly, copy) NSArray<Member> *allObjects;
@end

#endif
