// A class with a built-in one's name and no symbol for the dynamic linker, as in a program linked against libobjc2.
#import <objc/NSObject.h>

#include "support.h"

__asm__(".hidden ._OBJC_CLASS_NSArray, ._OBJC_REF_CLASS_NSArray");

@interface NSArray : NSObject
+ (int)answer;
@end

@implementation NSArray
+ (int)answer { return 42; }
@end

int main(void) {
  assert(objc_getClass("NSArray") == [NSArray class]);
  assert([objc_getClass("NSArray") answer] == 42);
}
