// A forwarded message keeps its arguments and result, however the sender found its function.
#import <Foundation/Foundation.h>
#include <objc/message.h>

#include "support.h"

typedef struct {
  long top, left, bottom, right;
} Margins;

@interface Page : NSObject
@end

@implementation Page
- (Margins)marginsOf:(long)width {
  return (Margins){1, 2, 3, width};
}
- (size_t)lengthOf:(const char *)text {
  return strlen(text);
}
@end

@interface Frame : NSObject
@property(nonatomic, retain) Page *page;
@end

@interface Frame (Forwarded)
- (Margins)marginsOf:(long)width;
@end

@implementation Frame
- (id)forwardingTargetForSelector:(SEL)selector {
  return _page;
}
@end

@interface WideFrame : Frame
@end

@implementation WideFrame
- (Margins)marginsOf:(long)width {
  return [super marginsOf:2 * width];
}
@end

static Page *page;

@interface Agent : NSProxy
@end

@implementation Agent
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  return [page methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  [invocation invokeWithTarget:page];
}
@end

static Frame *frame, *wide;
static id agent;

static long call(id receiver, IMP imp, SEL selector) { return ((Margins(*)(id, SEL, long))imp)(receiver, selector, 9).right; }

int main(void) {
  @autoreleasepool {
    page = [Page new], frame = [Frame new], wide = [WideFrame new], agent = [Agent alloc];
    frame.page = wide.page = page;
    assert([wide marginsOf:4].right == 8);

    SEL untyped = sel_registerName("marginsOf:");
    assert(call(frame, objc_msg_lookup(frame, untyped), untyped) == 9);
    assert(call(agent, objc_msg_lookup(agent, untyped), untyped) == 9);
    assert(call(agent, [agent methodForSelector:untyped], untyped) == 9);

    char buffer[] = "seven..", *text = buffer;
    NSInvocation *later = [NSInvocation invocationWithMethodSignature:[page methodSignatureForSelector:@selector(lengthOf:)]];
    later.selector = @selector(lengthOf:);
    [later retainArguments];
    [later setArgument:&text atIndex:2];
    buffer[1] = 0;
    [later invokeWithTarget:page];
    size_t length;
    [later getReturnValue:&length];
    assert(length == 7);
  }
}
