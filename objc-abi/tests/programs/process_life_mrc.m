// The runtime works before `main` and while a thread ends, and runs no `dealloc` inside `exit`.
// Also linked statically.
#include <objc/objc-arc.h>
#include <pthread.h>

#include "tracked.h"

static pthread_key_t key;

__attribute__((constructor(101))) static void before_main(void) {
  id object = class_createInstance(objc_getClass("NSObject"), 0);
  note(object_getClassName(object));
  objc_release(object);
}

static void as_the_thread_ends(void *unused) {
  @synchronized(Tracked.class) {
    @autoreleasepool {
      [[Tracked newNamed:"pooled"] autorelease];
    }
    [[Tracked newNamed:"loose"] autorelease];
  }
}

static void *work(void *unused) {
  @autoreleasepool {
    [[NSObject new] autorelease];
  }
  pthread_setspecific(key, &key);
  return unused;
}

static void report_notes(void) { fputs(notes, stderr); }

int main(void) {
  assert_notes("NSObject");

  pthread_t thread;
  pthread_key_create(&key, as_the_thread_ends);
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  assert_notes("pooled loose");

  assert_text(stderr_of(^{
                atexit(report_notes);
                [[Tracked newNamed:"drained"] autorelease];
                exit(0);
              }),
              "");
}
