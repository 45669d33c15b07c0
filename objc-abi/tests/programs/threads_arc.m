// Threads that race to initialize, count, load weakly, set atomic properties and change methods.
#import <Foundation/Foundation.h>
#include <pthread.h>
#include <stdatomic.h>

#include "support.h"

enum { THREADS = 4, ROUNDS = 20000 };

static atomic_int alive, initializations;

typedef struct {
  long a, b, c;
} Triple;

@interface Item : NSObject
@property Item *link;
@property Triple triple;
@property(nonatomic) int mark;
@end

@implementation Item
+ (void)initialize {
  // Long enough for the other threads to arrive.
  usleep(20000);
  initializations++;
}
- (instancetype)init {
  alive++;
  _mark = 1;
  return [super init];
}
- (void)dealloc {
  _mark = 0;
  alive--;
}
- (int)one {
  return 1;
}
- (int)two {
  return 2;
}
@end

static pthread_barrier_t start;
static void (^work)(int thread, int round);

static void *run(void *thread) {
  pthread_barrier_wait(&start);
  for (int round = 0; round < ROUNDS; round++) {
    @autoreleasepool {
      work((int)(intptr_t)thread, round);
    }
  }
  return NULL;
}

static void race(void (^body)(int thread, int round)) {
  pthread_t threads[THREADS];
  work = body;
  for (intptr_t index = 0; index < THREADS; index++) pthread_create(&threads[index], NULL, run, (void *)index);
  for (int index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);
  work = nil;
}

static Item *shared;
static __weak Item *weak;

int main(void) {
  pthread_barrier_init(&start, NULL, THREADS);
  race(^(int thread, int round) {
    assert([Item class] && initializations == 1);
  });

  shared = [Item new];
  race(^(int thread, int round) {
    HELD Item *held = shared;
    held.link = [Item new];
    assert(held.link.mark == 1);
    held.triple = (Triple){round, round, round};
    Triple triple = held.triple;
    assert(triple.a == triple.c);
  });
  assert(alive == 2);

  race(^(int thread, int round) {
    if (thread == 0) {
      HELD Item *brief = [Item new];
      weak = brief;
    } else {
      HELD Item *loaded = weak;
      assert(!loaded || loaded.mark == 1);
    }
  });
  assert(alive == 2 && !weak);

  Method one = class_getInstanceMethod([Item class], @selector(one));
  Method two = class_getInstanceMethod([Item class], @selector(two));
  race(^(int thread, int round) {
    if (thread == 0) method_exchangeImplementations(one, two);
    int answer = [shared one];
    assert(thread == 0 ? answer == 2 - round % 2 : answer == 1 || answer == 2);
  });

  shared = nil;
  assert(alive == 0);
}
