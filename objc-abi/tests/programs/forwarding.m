// What follows a miss: the resolvers, another target, an invocation, and at last an exception.
#import <Foundation/Foundation.h>

#include "calls.h"

@protocol Missing
- (int)late;
+ (int)lateForClass;
- (void)unknown;
@end

static int seven(id self, SEL _cmd) {
  return 7;
}

@interface Resolver : NSObject
@end
@implementation Resolver
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  if (!sel_isEqual(selector, @selector(late))) return [super resolveInstanceMethod:selector];
  note("instance");
  return class_addMethod(self, selector, (IMP)seven, "i@:");
}
+ (BOOL)resolveClassMethod:(SEL)selector {
  if (!sel_isEqual(selector, @selector(lateForClass))) return [super resolveClassMethod:selector];
  note("class");
  return class_addMethod(object_getClass(self), selector, (IMP)seven, "i@:");
}
@end

static Callee *callee;

@interface Redirector : NSObject
@end
@implementation Redirector
- (id)forwardingTargetForSelector:(SEL)selector {
  return callee;
}
@end

@interface Relay : NSProxy
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  return [callee methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  assert(invocation.target == self);
  [invocation invokeWithTarget:callee];
}
@end

@interface Meddler : NSObject
@end
@implementation Meddler
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  return [NSMethodSignature signatureWithObjCTypes:"d@:d"];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  assert(sel_isEqual(invocation.selector, @selector(twice:)));
  double value;
  [invocation getArgument:&value atIndex:2];
  value += 1;
  [invocation setArgument:&value atIndex:2];
  [invocation invokeWithTarget:callee];
  [invocation getReturnValue:&value];
  value += 100;
  [invocation setReturnValue:&value];
}
@end

@interface Witness : NSObject
@end
@implementation Witness
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  if (sel_isEqual(selector, @selector(unknown)) && !strstr(notes, "resolve")) note("resolve");
  return NO;
}
- (id)forwardingTargetForSelector:(SEL)selector {
  note("target");
  return nil;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  note("signature");
  return [NSMethodSignature signatureWithObjCTypes:"v@:"];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  note("invocation");
  [super forwardInvocation:invocation];
}
- (void)doesNotRecognizeSelector:(SEL)selector {
  note("unrecognized");
  [super doesNotRecognizeSelector:selector];
}
@end

static const char *reason_for_unknown(id receiver) {
  @try {
    [receiver unknown];
  } @catch (NSException *exception) {
    assert([exception.name isEqual:NSInvalidArgumentException]);
    note(exception.reason.UTF8String);
  }
  return notes;
}

int main(void) {
  @autoreleasepool {
    id resolver = AUTORELEASE([Resolver new]);
    assert([resolver late] == 7 && [resolver late] == 7 && [(id)[Resolver class] lateForClass] == 7);
    assert_notes("instance class");

    callee = [Callee new];
    id redirector = AUTORELEASE([Redirector new]);
    check_calls(redirector);
    assert(![redirector respondsToSelector:@selector(twice:)]);
    check_calls((id)AUTORELEASE([Relay alloc]));
    assert([(id)AUTORELEASE([Meddler new]) twice:3] == 108);

    assert_raises(NSInvalidArgumentException, [(id)AUTORELEASE([Witness new]) unknown]);
    assert_notes("resolve target signature invocation unrecognized");
    assert(strstr(reason_for_unknown(callee), "-[Callee unknown]: unrecognized selector sent to instance 0x"));
    assert(strstr(reason_for_unknown([Callee class]), "+[Callee unknown]: unrecognized selector sent to class 0x"));
  }
}
