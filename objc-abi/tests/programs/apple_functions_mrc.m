// Functions of Apple's runtime that compiled code never calls.
#import <Foundation/Foundation.h>

#include "calls.h"

@interface Heir : Callee {
@public
  long number;
  id link;
}
@end
@implementation Heir
- (double)twice:(double)value {
  return -1;
}
- (id)forwardingTargetForSelector:(SEL)selector {
  return [[Callee new] autorelease];
}
@end

static void super_sends(Heir *heir) {
  struct objc_super above = {heir, [Callee class]};
  assert(((double (*)(struct objc_super *, SEL, double))objc_msgSendSuper)(&above, @selector(twice:), 2) == 4);
  typedef Large (*Add)(struct objc_super *, SEL, long, Large);
  assert(((Add)objc_msgSendSuper_stret)(&above, @selector(add:to:), 1, (Large){{4}}).values[0] == 5);
}

static void invoked_methods(Heir *heir) {
  Method twice = class_getInstanceMethod([Callee class], @selector(twice:));
  assert(((double (*)(id, Method, double))method_invoke)(heir, twice, 2) == 4);
  assert_text(method_getDescription(twice)->types, method_getTypeEncoding(twice));
  Method add = class_getInstanceMethod([Callee class], @selector(add:to:));
  assert(((Large(*)(id, Method, long, Large))method_invoke_stret)(heir, add, 1, (Large){{4}}).values[0] == 5);
}

static void forced_forwarding(Heir *heir) {
  assert([heir twice:2] == -1);
  class_replaceMethod([Heir class], @selector(twice:), (IMP)_objc_msgForward, "d24@0:8d16");
  assert([heir twice:2] == 4);
}

static void objects(Heir *heir) {
  assert(object_isClass([Heir class]) && !object_isClass(heir));
  heir->number = 8;
  Heir *copy = [object_copy(heir, 0) autorelease];
  assert(copy != heir && [copy class] == [Heir class] && copy->number == 8);

  id value = [[NSObject new] autorelease];
  Ivar link = class_getInstanceVariable([Heir class], "link");
  object_setIvarWithStrongDefault(heir, link, value);
  assert(heir->link == value && [value retainCount] == 2);
  object_setIvarWithStrongDefault(heir, link, nil);
  assert([value retainCount] == 1);
}

static void images(void) {
  const char *image = class_getImageName([Heir class]);
  assert(strstr(image, "apple_functions"));
  unsigned count;
  free(objc_copyClassNamesForImage(image, &count));
  assert(count == 2);
}

int main(void) {
  @autoreleasepool {
    Heir *heir = [[Heir new] autorelease];
    super_sends(heir);
    invoked_methods(heir);
    forced_forwarding(heir);
    objects(heir);
    images();
  }
}
