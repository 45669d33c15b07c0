// Selectors, and listing, adding, replacing and exchanging methods.
#import <Foundation/Foundation.h>

#include "support.h"

@interface Base : NSObject
@end
@implementation Base
- (int)one {
  return 1;
}
- (int)two {
  return 2;
}
- (double)scale:(float)value by:(int *)factor {
  return value * *factor;
}
@end

@interface Sub : Base
@end
@implementation Sub
@end

static int nine(id self, SEL _cmd) {
  return 9;
}

static void selectors(void) {
  char name[] = "made:up:";
  SEL made = sel_registerName(name);
  name[0] = 'f';
  assert_text(sel_getName(made), "made:up:");
  assert(made == sel_getUid("made:up:") && sel_isEqual(made, @selector(made:up:)));
  assert(!sel_isEqual(made, sel_registerName(name)));

  SEL typed = sel_registerTypedName_np("made:up:", "v@:ii");
  assert(sel_isEqual(typed, made) && !sel_getType_np(made));
  assert_text(sel_getType_np(typed), "v@:ii");
  const char *types[4];
  assert(sel_copyTypes_np("made:up:", types, 4) == 1);
  assert_text(types[0], "v@:ii");
}

static void types(void) {
  Method method = class_getInstanceMethod([Sub class], @selector(scale:by:));
  assert(method == class_getInstanceMethod([Base class], @selector(scale:by:)));
  assert(sel_isEqual(method_getName(method), @selector(scale:by:)) && method_getNumberOfArguments(method) == 4);
  assert_text(method_getTypeEncoding(method), "d28@0:8f16^i20");
  assert_copied_text(method_copyReturnType(method), "d");
  assert_copied_text(method_copyArgumentType(method, 3), "^i");
  assert(!method_copyArgumentType(method, 4));
  char buffer[8];
  method_getArgumentType(method, 2, buffer, sizeof buffer);
  assert_text(buffer, "f");

  unsigned count;
  Method *list = class_copyMethodList([Base class], &count);
  assert(count == 3 && !list[3]);
  free(list);
  assert(!class_copyMethodList([Sub class], &count) && count == 0);
}

// Each change must reach sends that are already cached, in subclasses too.
static void changes(Base *base, Sub *sub) {
  Method one = class_getInstanceMethod([Base class], @selector(one));
  Method two = class_getInstanceMethod([Sub class], @selector(two));
  assert([base one] == 1 && [sub one] == 1 && [sub two] == 2);
  method_exchangeImplementations(one, two);
  assert([base one] == 2 && [sub one] == 2 && [base two] == 1);
  method_exchangeImplementations(one, two);

  IMP original = method_setImplementation(one, (IMP)nine);
  assert([sub one] == 9 && method_getImplementation(one) == (IMP)nine);
  assert(class_replaceMethod([Base class], @selector(one), original, "i16@0:8") == (IMP)nine && [sub one] == 1);

  assert(!class_addMethod([Base class], @selector(one), (IMP)nine, "i16@0:8"));
  assert(class_addMethod([Sub class], @selector(one), (IMP)nine, "i16@0:8") && [sub one] == 9 && [base one] == 1);
  assert(!class_replaceMethod([Sub class], @selector(two), (IMP)nine, "i16@0:8") && [sub two] == 9 && [base two] == 2);

  assert(![Sub respondsToSelector:@selector(one)]);
  assert(class_addMethod(object_getClass([Base class]), @selector(one), (IMP)nine, "i16@0:8"));
  assert([(id)[Sub class] one] == 9 && class_getClassMethod([Sub class], @selector(one)));
}

static NSUInteger (*original_hash)(id, SEL);

static NSUInteger next_hash(id self, SEL _cmd) {
  return original_hash(self, _cmd) + 1;
}

static void library_method(id object) {
  NSUInteger before = [object hash];
  Method hash = class_getInstanceMethod([NSObject class], @selector(hash));
  original_hash = (NSUInteger(*)(id, SEL))method_setImplementation(hash, (IMP)next_hash);
  assert([object hash] == before + 1);
  method_setImplementation(hash, (IMP)original_hash);
  assert([object hash] == before);
}

int main(void) {
  @autoreleasepool {
    selectors();
    types();
    changes(AUTORELEASE([Base new]), AUTORELEASE([Sub new]));
    library_method(AUTORELEASE([Base new]));
  }
}
