// A message that misses the cache keeps whole vector registers, although other code runs first.
#include <objc/message.h>

#include "support.h"

#ifdef __x86_64__
#include <immintrin.h>
#pragma clang attribute push(__attribute__((target("avx"))), apply_to = function)
typedef __m256d Lanes;
#define CLOBBER() _mm256_zeroall()
#else
typedef double Lanes __attribute__((vector_size(16)));
#define CLOBBER() __asm__ volatile("movi v0.2d, #0" ::: "v0")
#endif

enum { LAST = sizeof(Lanes) / sizeof(double) - 1 };

static double last_lane(id self, SEL selector, Lanes lanes) { return lanes[LAST]; }

static BOOL resolve(Class self, SEL selector, SEL missing) {
  class_addMethod(object_getClass(self), missing, (IMP)last_lane, "d@:");
  CLOBBER();
  return YES;
}

static void check(Class mixer) {
  Lanes lanes = {0};
  lanes[LAST] = 2.5;
  assert(((double (*)(id, SEL, Lanes))objc_msgSend)(mixer, sel_registerName("lastOf:"), lanes) == 2.5);
}

#ifdef __x86_64__
#pragma clang attribute pop
#define IS_SUPPORTED __builtin_cpu_supports("avx")
#else
#define IS_SUPPORTED 1
#endif

int main(void) {
  Class mixer = objc_allocateClassPair(Nil, "Mixer", 0);
  class_addMethod(object_getClass(mixer), @selector(resolveClassMethod:), (IMP)resolve, "C@::");
  objc_registerClassPair(mixer);
  if (IS_SUPPORTED) check(mixer);
}
