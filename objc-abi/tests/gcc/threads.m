// <objc/thr.h>, and initialisers on two threads that need each other.

#include "support.h"
#include <objc/thr.h>
#include <unistd.h>

static objc_mutex_t mutex;
static objc_condition_t changed;
static int finished, callbacks;

@interface Left : Base
@end
@interface Right : Base
@end

@implementation Left
+ (void)initialize { usleep(50000); [Right class]; }
@end

@implementation Right
+ (void)initialize { usleep(50000); [Left class]; }
@end

@interface Worker : Base
@end
@implementation Worker
+ (id)use:(NXConstantString *)name {
  [objc_getClass([name cString]) class];
  objc_mutex_lock(mutex);
  finished += objc_thread_get_data() == NULL && mutex->owner == objc_thread_id();
  objc_condition_broadcast(changed);
  objc_mutex_unlock(mutex);
  objc_thread_exit();
  abort();
}
@end

static void countCallback(void) { callbacks++; }

int main(void) {
  mutex = objc_mutex_allocate();
  changed = objc_condition_allocate();
  SHOW(objc_mutex_unlock(mutex));
  SHOW(objc_condition_wait(changed, mutex));
  SHOW(objc_mutex_lock(mutex));
  SHOW(objc_mutex_trylock(mutex));
  SHOW(objc_condition_wait(changed, mutex));
  SHOW(objc_mutex_unlock(mutex));
  SHOW(mutex->depth);

  objc_thread_set_data(&finished);
  objc_set_thread_callback(countCallback);
  SHOW(objc_thread_detach(@selector(use:), objc_getClass("Worker"), @"Left") != NULL);
  usleep(10000);
  SHOW(objc_thread_detach(@selector(use:), objc_getClass("Worker"), @"Right") != NULL);
  while (finished < 2) objc_condition_wait(changed, mutex);
  SHOW(callbacks > 0);
  SHOW(objc_thread_get_data() == &finished);
  SHOW(objc_thread_set_priority(OBJC_THREAD_LOW_PRIORITY));
  SHOW(objc_thread_get_priority());

  SHOW(objc_condition_signal(changed));
  SHOW(objc_condition_deallocate(changed));
  SHOW(objc_mutex_unlock(mutex));
  SHOW(objc_mutex_lock(NULL));
  SHOW(objc_mutex_deallocate(objc_mutex_allocate()));
}
