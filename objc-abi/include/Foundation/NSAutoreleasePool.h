/* @autoreleasepool as an object, for code without ARC. */
#ifndef OBJC_CORE_FOUNDATION_NSAUTORELEASEPOOL_H
#define OBJC_CORE_FOUNDATION_NSAUTORELEASEPOOL_H

#include "NSObject.h"

/* -init opens a pool. Retaining or autoreleasing one throws NSInvalidArgumentException. */
OBJC_ARC_UNAVAILABLE
@interface NSAutoreleasePool : NSObject
/* Ends the pool and any inside it, as -release does. The object is then gone. */
- (void)drain;
@end

#endif
