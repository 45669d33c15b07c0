// Long chains end on a small stack, and a dying object does not stay in a pool.
#include <objc/objc-arc.h>
#include <pthread.h>

#import <Foundation/Foundation.h>

#include "support.h"

static long deaths;

@interface Node : NSObject
@property(nonatomic) id next;
@property(nonatomic) BOOL autoreleasesItself;
@end

@implementation Node
- (void)dealloc {
  deaths++;
  if (_autoreleasesItself) {
    __autoreleasing id dying = self;
    (void)dying;
  }
}
@end

static void *drop_chains(void *unused) {
  id head = nil;
  for (long index = 0; index < 1000000; index++) {
    Node *node = [Node new];
    node.next = head;
    head = node;
  }
  head = nil;
  assert(deaths == 1000000);

  for (long index = 0; index < 50000; index++) {
    Node *node = [Node new];
    id rest = head;
    head = [^{ return index % 2 ? node : rest; } copy];
  }
  head = nil;
  assert(deaths == 1050000);
  return unused;
}

int main(void) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 2 << 20);
  pthread_t thread;
  pthread_create(&thread, &small, drop_chains, NULL);
  pthread_join(thread, NULL);

  @autoreleasepool {
    Node *node = [Node new];
    node.autoreleasesItself = YES;
    node = nil;
    assert(deaths == 1050001 && objc_arc_autorelease_count_np() == 0);
  }
}
