// The child of a fork can use every part of the runtime that another thread was inside.
#include <pthread.h>
#include <stdatomic.h>

#import <Foundation/Foundation.h>
#include <objc/objc-arc.h>

#include "support.h"

@interface Shelf : NSObject
@property(retain) id item;
@end

@implementation Shelf
@end

static Shelf *shelf;
static id weak;
static atomic_bool is_done;

static void use_each_lock(void) {
  @autoreleasepool {
    NSObject *item = [[NSObject new] autorelease];
    @synchronized(item) {
      shelf.item = item;
    }
    objc_storeWeak(&weak, shelf.item);
    objc_setAssociatedObject(shelf, &weak, item, OBJC_ASSOCIATION_RETAIN);
    Method getter = class_getInstanceMethod(objc_getClass("Shelf"), @selector(item));
    method_setImplementation(getter, method_getImplementation(getter));
    assert(imp_removeBlock(imp_implementationWithBlock(^(id self){})));
  }
}

static void *keep_busy(void *unused) {
  while (!is_done) use_each_lock();
  return unused;
}

int main(void) {
  shelf = [Shelf new];
  use_each_lock();
  pthread_t other;
  pthread_create(&other, NULL, keep_busy, NULL);
  for (int round = 0; round < 40; round++) {
    assert_text(stderr_of(^{
                  alarm(20);
                  use_each_lock();
                }),
                "");
  }
  is_done = true;
  pthread_join(other, NULL);
}
