/* The object that stands for nil where nil cannot go. */
#ifndef OBJC_CORE_FOUNDATION_NSNULL_H
#define OBJC_CORE_FOUNDATION_NSNULL_H

#include "NSObject.h"

@interface NSNull : NSObject <NSCopying>
+ (NSNull *)null;
@end

#endif
