// Autorelease pools.
#import <Foundation/Foundation.h>
#include <objc/objc-arc.h>
#include <pthread.h>

#include "tracked.h"

static void defer(const char *name) {
  [[Tracked newNamed:name] autorelease];
}

@interface Spawner : Tracked
@end
@implementation Spawner
- (void)dealloc {
  defer("spawned");
  [super dealloc];
}
@end

static void *without_a_pool(void *unused) {
  defer("orphan");
  return NULL;
}

int main(void) {
  @autoreleasepool {
    defer("a");
    @autoreleasepool {
      defer("b");
      defer("c");
    }
    assert_notes("c b");
    [[Spawner newNamed:"spawner"] autorelease];
  }
  assert_notes("spawner spawned a");

  void *outer = objc_autoreleasePoolPush();
  defer("outer");
  objc_autoreleasePoolPush();
  defer("inner");
  objc_autoreleasePoolPop(outer);
  assert_notes("inner outer");

  Tracked *object = [Tracked newNamed:"many"];
  @autoreleasepool {
    for (int count = 0; count < 10000; count++) [[object retain] autorelease];
    assert([object retainCount] == 10001 && objc_arc_autorelease_count_for_object_np(object) == 10000);
  }
  assert([object retainCount] == 1);

  pthread_t thread;
  pthread_create(&thread, NULL, without_a_pool, NULL);
  pthread_join(thread, NULL);
  assert_notes("orphan");
}
