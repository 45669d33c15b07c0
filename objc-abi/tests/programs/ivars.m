// Non-fragile ivars: hidden ones, bit-fields, over-alignment, and superclasses whose size clang does not know.
#import <Foundation/Foundation.h>

#include "support.h"

// clang records the alignment of an ivar's type, and not one given to the ivar itself.
typedef double Wide __attribute__((vector_size(32), aligned(32)));
typedef struct {
  _Alignas(64) char first;
} Line;

@interface Base : NSObject
@end

// Compiled before Base shows its ivars, so the loader has to move these.
@interface Derived : Base {
@public
  char letter;
  unsigned low : 3;
  unsigned high : 13;
  signed sign : 2;
  unsigned long long wide : 40;
  double real;
  int empty[0];
}
@end
@implementation Derived
@end

@implementation Base {
@public
  char hidden[37];
}
@end

@interface Aligned : Derived {
@public
  char before;
  Wide vector;
  long double extended;
  Line line;
}
@end
@implementation Aligned
@end

@interface DetailedError : NSError {
@public
  long detail[4];
}
@end
@implementation DetailedError
@end

static BOOL is_aligned(void *address, size_t alignment) {
  // Volatile, or the optimizer would answer from the declared alignment.
  volatile uintptr_t bits = (uintptr_t)address;
  return bits % alignment == 0;
}

static void no_overlap(Derived *object) {
  assert(!object->letter && !object->low && !object->wide && object->real == 0 && !object->hidden[36]);
  object->letter = 'x', object->low = 5, object->high = 8000, object->sign = -2;
  object->wide = 1ull << 39, object->real = 2.5;
  memset(object->hidden, 0xff, sizeof object->hidden);
  __asm__ volatile("" ::: "memory");
  assert(object->letter == 'x' && object->low == 5 && object->high == 8000 && object->sign == -2);
  assert(object->wide == 1ull << 39 && object->real == 2.5);
}

static void introspection(Derived *object) {
  Ivar real = class_getInstanceVariable([Aligned class], "real");
  assert_text(ivar_getName(real), "real");
  assert_text(ivar_getTypeEncoding(real), "d");
  assert((char *)ADDRESS(object) + ivar_getOffset(real) == (char *)&object->real);
  assert(class_getInstanceSize([Derived class]) >= ivar_getOffset(real) + sizeof(double));
  assert(!class_getInstanceVariable([Base class], "real"));

  unsigned count;
  Ivar *list = class_copyIvarList([Derived class], &count);
  assert(count == 7 && !list[7]);
  assert_text(ivar_getName(list[0]), "letter");
  free(list);
}

int main(void) {
  @autoreleasepool {
    Derived *derived = AUTORELEASE([Derived new]);
    no_overlap(derived);
    introspection(derived);

    Aligned *many[16];
    for (int index = 0; index < 16; index++) {
      Aligned *object = many[index] = AUTORELEASE([Aligned new]);
      assert(is_aligned(&object->extended, 16) && is_aligned(&object->vector, 32) && is_aligned(&object->line, 64));
      object->vector = (Wide){1, 2, 3, index};
      no_overlap(object);
    }
    assert(many[9]->vector[3] == 9);

    DetailedError *error = AUTORELEASE([[DetailedError alloc] initWithDomain:@"domain" code:3 userInfo:nil]);
    memset(error->detail, 0xff, sizeof error->detail);
    assert(error.code == 3 && [error.domain isEqual:@"domain"]);
  }
}
