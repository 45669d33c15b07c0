/* A method's types. Argument 0 is self and argument 1 is _cmd. */
#ifndef OBJC_CORE_FOUNDATION_NSMETHODSIGNATURE_H
#define OBJC_CORE_FOUNDATION_NSMETHODSIGNATURE_H

#include "NSObject.h"

@interface NSMethodSignature : NSObject
+ (NSMethodSignature *)signatureWithObjCTypes:(const char *)types;

@property(readonly) NSUInteger numberOfArguments;
- (const char *)getArgumentTypeAtIndex:(NSUInteger)index NS_RETURNS_INNER_POINTER;
@property(readonly) const char *methodReturnType NS_RETURNS_INNER_POINTER;
@property(readonly) NSUInteger methodReturnLength;
@end

#endif
