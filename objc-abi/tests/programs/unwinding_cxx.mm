// If a C++ ivar's constructor throws, only the superclasses' ivars are destroyed. What nothing catches after a
// `@finally` reaches the handler.
#import <Foundation/Foundation.h>

#include <objc/hooks.h>

#include "support.h"

template <char NAME, bool THROWS = false> struct Part {
  const char name[2] = {NAME, 0};
  Part() {
    if (THROWS) throw NAME;
  }
  ~Part() { note(name); }
};

@interface Base : NSObject {
  Part<'a'> first;
}
@end

@implementation Base
- (void)dealloc {
  note("dealloc");
  SUPER_DEALLOC();
}
@end

@interface Failing : Base {
  Part<'b', true> second;
  Part<'c'> third;
}
@end

@implementation Failing
@end

int main() {
  try {
    (void)[Failing new];
  } catch (char name) {
    note(name == 'b' ? "caught" : "other");
  }
  assert_notes("a caught");

  assert_text(stderr_of(^{
                _objc_unexpected_exception = [](id) { fputs("handled", stderr), _exit(0); };
                @try {
                  @throw [NSObject class];
                } @finally {
                  fputs("finally, ", stderr);
                }
              }),
              "finally, handled");
}
