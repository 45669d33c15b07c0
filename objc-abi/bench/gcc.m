// What a message costs in code that GCC compiled, with Debian's Foundation. It prints nanoseconds, the best of many rounds.

#import <Foundation/Foundation.h>
#include <time.h>

@interface Counter : NSObject {
@public
  long count;
}
@end

@implementation Counter
- (void)increment { count++; }
- (void)nothing {}
+ (void)nothing {}
@end

@interface Heir : Counter
@end

@implementation Heir
- (void)nothing { [super nothing]; }
@end

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

// Eight to a turn, so that the loop itself counts for little.
#define MEASURE(name, work)                                                   \
  do {                                                                        \
    double best = 1e9;                                                        \
    for (int round = 0; round < 200; round++) {                               \
      double start = now();                                                   \
      for (int turn = 0; turn < 2000; turn++) {                               \
        work; work; work; work; work; work; work; work;                       \
      }                                                                       \
      best = MIN(best, (now() - start) / 16000);                              \
    }                                                                         \
    printf("%s\t%f\n", name, best);                                           \
  } while (0)

int main(void) {
  [NSAutoreleasePool new];
  Counter *counter = [Counter new];
  Heir *heir = [Heir new];
  MEASURE("warm send", [counter nothing]);
  MEASURE("send, then super", [heir nothing]);
  MEASURE("send to a class", [Counter nothing]);
  MEASURE("respondsToSelector:", [counter respondsToSelector:@selector(increment)]);
  MEASURE("isKindOfClass:", [heir isKindOfClass:[NSObject class]]);
  MEASURE("methodForSelector:", [counter methodForSelector:@selector(increment)]);
  MEASURE("new and release", [[Counter new] release]);
}
