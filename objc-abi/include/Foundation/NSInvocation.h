/* A message as an object, to be read, changed and sent. */
#ifndef OBJC_CORE_FOUNDATION_NSINVOCATION_H
#define OBJC_CORE_FOUNDATION_NSINVOCATION_H

#include "NSMethodSignature.h"

@interface NSInvocation : NSObject
+ (NSInvocation *)invocationWithMethodSignature:(NSMethodSignature *)signature;

@property(readonly, strong) NSMethodSignature *methodSignature;
@property(assign) id target;
@property SEL selector;

/* These copy a value's bytes and leave an object unretained: under ARC, read into an __unsafe_unretained variable.
 * Argument 0 is the target and argument 1 the selector. */
- (void)getArgument:(void *)value atIndex:(NSInteger)index;
- (void)setArgument:(void *)value atIndex:(NSInteger)index;
- (void)getReturnValue:(void *)value;
- (void)setReturnValue:(void *)value;

/* Retains the target and the objects among the arguments, and copies the C strings. */
- (void)retainArguments;

- (void)invoke;
- (void)invokeWithTarget:(id)target;
@end

#endif
