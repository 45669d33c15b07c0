// objc_msgSend and its variants: cold and warm, to super and to nil.
#import <Foundation/Foundation.h>

#include "calls.h"

@interface Heir : Callee
@end
@implementation Heir
- (Large)add:(long)amount to:(Large)value {
  return [super add:amount to:value];
}
- (long double)third:(long double)value {
  return [super third:value];
}
- (double)twice:(double)value {
  return [super twice:value];
}
- (double)sum:(int)count, ... {
  va_list arguments;
  va_start(arguments, count);
  double total = 0;
  while (count--) total += va_arg(arguments, double);
  va_end(arguments);
  return total;
}
@end

static void to_nil(void) {
  Callee *volatile nothing = nil;
  assert([nothing same:@"x"] == nil && [nothing negate:1] == 0 && [nothing half:3] == 0 && [nothing twice:3] == 0);
  // More rounds than the x87 stack has room for.
  for (int round = 0; round < 10; round++) assert([nothing third:3] == 0);
  Mixed mixed = [nothing bump:(Mixed){1, 2}];
  Floats floats = [nothing reverse:(Floats){1, 2, 3, 4}];
  Large large = [nothing add:1 to:(Large){{1}}];
  assert(mixed.x == 0 && mixed.n == 0 && floats.x == 0 && floats.w == 0 && !large.values[0] && !large.values[7]);
  assert(((double (*)(id, SEL, double))objc_msgSend)(nil, @selector(twice:), 3) == 0);
  assert(objc_msg_lookup(nil, @selector(self))(nil, @selector(self)) == nil);
}

static void by_hand(Heir *heir) {
  typedef double (*Twice)(id, SEL, double);
  SEL twice = sel_registerName("twice:");
  assert(((Twice)objc_msgSend)(heir, twice, 2) == 4);
  assert(objc_msg_lookup(heir, twice) == class_getMethodImplementation([Heir class], twice));
  struct objc_super above = {heir, [Callee class]};
  assert(objc_msg_lookup_super(&above, twice) == class_getMethodImplementation([Callee class], twice));
  Large large = ((Large(*)(id, SEL, long, Large))objc_msgSend_stret)(heir, @selector(add:to:), 1, (Large){{4}});
  assert(large.values[0] == 5);
}

int main(void) {
  @autoreleasepool {
    // Made without a message, so that the first one has arguments and meets +initialize.
    check_calls(AUTORELEASE(class_createInstance(objc_getClass("Callee"), 0)));
    Heir *heir = AUTORELEASE([Heir new]);
    check_calls(heir);
    for (int round = 0; round < 2; round++) assert(([heir sum:10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.] == 55));
    to_nil();
    by_hand(heir);
  }
}
