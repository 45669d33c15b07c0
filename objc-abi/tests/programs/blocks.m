// Blocks, their captures, and blocks as methods.
// Also linked statically.
#include "support.h"
#include <Block.h>
#include <objc/objc-arc.h>
#include <pthread.h>
#include <stdint.h>

#import <objc/NSObject.h>

static int living;

typedef struct {
  long values[5];
} Large;

@interface Captive : NSObject
@end

@interface Captive (FromBlocks)
- (double)scale:(double)factor by:(int)count;
- (Large)large:(long)last;
@end

@implementation Captive
- (instancetype)init {
  living++;
  return [super init];
}
- (void)dealloc {
  living--;
  SUPER_DEALLOC();
}
@end

typedef int (^Counter)(void);

__attribute__((noinline)) static Counter new_counter(int start) __attribute__((ns_returns_retained)) {
  __block int next = start;
  Captive *captive = [Captive new];
  Counter inner = ^{ return captive ? next++ : -1; };
  Counter outer = [^{ return inner(); } copy];
  next += 100;
  RELEASE(captive);
  return outer;
}

static void a_copy_owns_its_captures(void) {
  Counter HELD first = new_counter(1), second = new_counter(10);
  assert(first() == 101 && second() == 110 && first() == 102 && living == 2);
  Counter HELD same = [first copy];
  assert(same == first);
  RELEASE(first);
  RELEASE(second);
  assert(same() == 103 && living == 1);
  RELEASE(same);
}

static void blocks_and_their_scope_share_a_variable(void) {
  __block int total = 0;
  void (^add)(int) = [^(int amount) { total += amount; } copy];
  Counter read = [^{ return total; } copy];
  add(2);
  total *= 10;
  assert(read() == 20);
  RELEASE(add);
  RELEASE(read);
  assert(total == 20);
}

static void a_variable_owns_its_object_only_under_arc(void) {
  Captive *captive = [Captive new];
  Counter HELD block;
  {
    __block Captive *variable = captive;
    block = [^{ return variable ? 1 : 0; } copy];
  }
  RELEASE(captive);
  assert(living == __has_feature(objc_arc) && block() == 1);
  RELEASE(block);
}

static void a_block_can_call_itself(void) {
  __block int (^factorial)(int);
  factorial = [^(int n) { return n ? n * factorial(n - 1) : 1; } copy];
  assert(factorial(5) == 120);
  RELEASE(factorial);
}

static void over_aligned_captures_stay_aligned(void) {
  typedef struct {
    _Alignas(128) char byte;
  } Aligned;
  Counter blocks[8];
  for (int index = 0; index < 8; index++) {
    __block Aligned shared = {1};
    Aligned constant = {2};
    blocks[index] = [^{
      volatile uintptr_t addresses = (uintptr_t)&shared | (uintptr_t)&constant;
      return (int)(addresses % 128) + shared.byte + constant.byte;
    } copy];
  }
  for (int index = 0; index < 8; index++) {
    assert(blocks[index]() == 3);
    RELEASE(blocks[index]);
  }
}

static void blocks_are_objects(void) {
  Counter global = ^{ return 1; };
  assert_text(object_getClassName(global), "_NSConcreteGlobalBlock");
  assert([global copy] == global && _Block_copy(NULL) == NULL);
  _Block_release(ADDRESS(global));
  _Block_release(NULL);

  void *weak = NULL;
  Counter HELD heap = new_counter(0);
  assert_text(object_getClassName(heap), "_NSConcreteMallocBlock");
  assert([heap isKindOfClass:[NSObject class]]);
#if __has_feature(objc_arc)
  __weak Counter watcher = heap;
  assert(watcher == heap && !weak);
  RELEASE(heap);
  assert(watcher == nil);
#else
  objc_initWeak((id *)&weak, heap);
  assert([heap retain] == heap && [heap retainCount] == 2);
  Block_release(heap);
  RELEASE(heap);
  assert(objc_loadWeakRetained((id *)&weak) == nil);
  objc_destroyWeak((id *)&weak);

  int captured = 3;
  Counter stack = ^{ return captured; };
  assert_text(object_getClassName(stack), "_NSConcreteStackBlock");
  id retained = [stack retain];
  assert(retained != stack && object_getRetainCount_np(retained) == 1);
  [retained release];
  [stack release];
  Counter copy = objc_retainBlock(stack);
  assert(copy != stack && copy() == 3);
  objc_release(copy);
#endif
}

static void *copy_often(void *block) {
  for (int round = 0; round < 2000; round++) {
    void *copy = _Block_copy(block);
    ((Counter)OBJECT_AT(copy))();
    _Block_release(copy);
  }
  return NULL;
}

static void threads_copy_one_block_at_once(void) {
  __block _Atomic int calls = 0;
  Counter HELD block = ^{ return calls++; };
  pthread_t threads[4];
  for (int index = 0; index < 4; index++) pthread_create(&threads[index], NULL, copy_often, ADDRESS(block));
  for (int index = 0; index < 4; index++) pthread_join(threads[index], NULL);
  assert(calls == 8000);
}

static IMP add_method(SEL selector, id block) {
  IMP imp = imp_implementationWithBlock(block);
  char *types = block_copyIMPTypeEncoding_np(block);
  assert(class_addMethod([Captive class], selector, imp, types));
  free(types);
  return imp;
}

static void a_block_becomes_a_method(void) {
  Captive *captive = [Captive new];
  id scale = ^(id self, double factor, int count) { return self == captive ? factor * count : 0; };
  assert(_Block_has_signature(ADDRESS(scale)));
  assert_text(block_getType_np(ADDRESS(scale)), "d28@?0@8d16i24");
  assert_copied_text(block_copyIMPTypeEncoding_np(scale), "d28@0:8d16i24");
  assert(!block_copyIMPTypeEncoding_np(^{}) && !block_copyIMPTypeEncoding_np(^(int number){}));

  IMP imp = add_method(@selector(scale:by:), scale);
  add_method(@selector(large:), ^(id self, long last) { return (Large){{1, 2, 3, self != nil, last}}; });
  assert([captive scale:1.5 by:4] == 6);
  assert(memcmp((Large[]){[captive large:9]}, &(Large){{1, 2, 3, 1, 9}}, sizeof(Large)) == 0);

  @autoreleasepool {
    assert(((double (^)(id, double, int))imp_getBlock(imp))(captive, 2, 2) == 4);
  }
  IMP ordinary = class_getMethodImplementation([Captive class], @selector(hash));
  assert(!imp_getBlock(ordinary) && !imp_removeBlock(ordinary) && !imp_getBlock(NULL) && !imp_removeBlock(NULL));
  RELEASE(captive);
  assert(living == 1);
  assert(imp_removeBlock(imp) && !imp_removeBlock(imp) && !imp_getBlock(imp));
}

int main(void) {
  void (*tests[])(void) = {a_copy_owns_its_captures, blocks_and_their_scope_share_a_variable,
                           a_variable_owns_its_object_only_under_arc, a_block_can_call_itself,
                           over_aligned_captures_stay_aligned, blocks_are_objects,
                           threads_copy_one_block_at_once, a_block_becomes_a_method};
  for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
    @autoreleasepool {
      tests[index]();
    }
    assert(living == 0);
  }
}
