// Names mean one thing each, and what the headers declare is there at run time.
#import <Foundation/Foundation.h>

#include "support.h"

@interface Note : NSObject
@end

@implementation Note
- (id)author {
  return objc_getAssociatedObject(self, _cmd);
}
- (Class)storedClass {
  return isa;
}
@end

static void bytes_that_are_not_utf8_stay_apart(void) {
  SEL acute = sel_registerName("caf\xe9"), grave = sel_registerName("caf\xe8");
  assert(!sel_isEqual(acute, grave) && sel_isEqual(acute, sel_registerName("caf\xe9")));
  assert_text(sel_getName(grave), "caf\xe8");

  const char *names[] = {"Caf\xe9", "Caf\xe8"};
  for (int index = 0; index < 2; index++) objc_registerClassPair(objc_allocateClassPair(NSObject.class, names[index], 0));
  for (int index = 0; index < 2; index++) assert_text(class_getName(objc_getClass(names[index])), names[index]);
}

int main(void) {
  @autoreleasepool {
    Note *note = [[Note new] autorelease];
    objc_setAssociatedObject(note, @selector(author), @"Ada", OBJC_ASSOCIATION_RETAIN);
    assert([[note author] isEqual:@"Ada"]);

    bytes_that_are_not_utf8_stay_apart();

    assert([note storedClass] == Note.class && ivar_getOffset(class_getInstanceVariable(NSObject.class, "isa")) == 0);
    assert(objc_getClass("Protocol") == object_getClass((id) @protocol(NSObject)));
    assert(class_conformsToProtocol(NSString.class, objc_getProtocol("NSCopying")));
    assert(class_getProperty(NSString.class, "length") && class_getProperty(NSError.class, "domain"));

    // No class has tag 6.
    assert_raises(NSInvalidArgumentException, [@"text" isEqual:(id)(0x100 | 6)]);
  }
}
