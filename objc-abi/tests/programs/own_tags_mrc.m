// A program that claims every tag, the ones that our Foundation would use included.
// Also linked statically.
#include <objc/objc-arc.h>

#include "support.h"

OBJC_ROOT_CLASS
@interface Small {
  Class isa;
}
@end
@implementation Small
- (uintptr_t)payload {
  return (uintptr_t)self >> OBJC_SMALL_OBJECT_SHIFT;
}
@end

@interface NSConstantString : Small
@end

@interface ShortString : Small
@end
@implementation ShortString
+ (void)load {
  assert(objc_registerSmallObjectClass_np(self, 4));
}
- (int)length {
  return [self payload] & 0x1f;
}
@end

int main(void) {
  id literal = @"seven!!";
  assert(object_getClass(literal) == objc_getClass("ShortString") && [literal length] == 7);

  Class small = objc_getClass("Small");
  assert(!objc_registerSmallObjectClass_np(small, 4) && !objc_registerSmallObjectClass_np(small, 8));
  for (uintptr_t tag = 1; tag <= OBJC_SMALL_OBJECT_MASK; tag++) {
    if (tag == 4) continue;
    assert(objc_registerSmallObjectClass_np(small, tag));
    id object = (id)(1234 << OBJC_SMALL_OBJECT_SHIFT | tag), weak;
    assert(object_getClass(object) == small && [object payload] == 1234);
    objc_initWeak(&weak, object);
    objc_release(object);
    assert(objc_loadWeakRetained(&weak) == object);
    objc_destroyWeak(&weak);
  }
}
