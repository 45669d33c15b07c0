// @synchronized, and the calls behind it.
#import <Foundation/Foundation.h>
#include <objc/objc-sync.h>
#include <pthread.h>

#include "support.h"

enum { THREADS = 4, ROUNDS = 5000 };

static volatile int total;

static void *count(void *lock) {
  for (int round = 0; round < ROUNDS; round++) {
    @synchronized(OBJECT_AT(lock)) {
      int seen = total;
      if (round % 500 == 0) sched_yield();
      @synchronized(OBJECT_AT(lock)) {
        total = seen + 1;
      }
    }
  }
  return NULL;
}

static void excludes(id lock) {
  pthread_t threads[THREADS];
  total = 0;
  for (int index = 0; index < THREADS; index++) pthread_create(&threads[index], NULL, count, ADDRESS(lock));
  for (int index = 0; index < THREADS; index++) pthread_join(threads[index], NULL);
  assert(total == THREADS * ROUNDS);
}

static int leave_early(id lock, BOOL throwing) {
  @synchronized(lock) {
    if (throwing) @throw lock;
    return 1;
  }
}

int main(void) {
  HELD id lock = [NSObject new];
  assert(leave_early(lock, NO) == 1 && leave_early(nil, NO) == 1);
  @try {
    leave_early(lock, YES);
  } @catch (id thrown) {
    note("caught");
  }
  assert_notes("caught");

  // This would hang if either early exit had kept the lock.
  excludes(lock);
  excludes([NSObject class]);
  excludes(@"a static literal");
  excludes(@"tagged");

  assert(objc_sync_enter(nil) == OBJC_SYNC_SUCCESS && objc_sync_exit(nil) == OBJC_SYNC_SUCCESS);
  assert(objc_sync_enter(lock) == OBJC_SYNC_SUCCESS && objc_sync_exit(lock) == OBJC_SYNC_SUCCESS);
  assert(objc_sync_exit(lock) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}
