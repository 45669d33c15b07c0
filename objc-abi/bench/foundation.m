// What everyday work costs with gnustep-base, whether GCC or clang compiles it. It prints nanoseconds, the best of many rounds.

#import <Foundation/Foundation.h>
#include <time.h>

@protocol Counting
- (void)increment;
@end

@interface Counter : NSObject <Counting, NSCoding> {
@public
  long count;
  Counter *next;
}
@end

@implementation Counter
- (void)increment { count++; }
- (long)count { return count; }
- (void)setCount:(long)value { count = value; }
- (Counter *)next { return next; }
- (void)nothing {}
+ (void)nothing {}
- (void)encodeWithCoder:(NSCoder *)coder { [coder encodeInt64:count forKey:@"count"]; }
- (id)initWithCoder:(NSCoder *)coder {
  count = [coder decodeInt64ForKey:@"count"];
  return self;
}
- (void)observeValueForKeyPath:(NSString *)path ofObject:(id)object change:(NSDictionary *)change context:(void *)context {
  count++;
}
@end

@interface Heir : Counter
@end

@implementation Heir
- (void)nothing { [super nothing]; }
@end

@interface Relay : NSProxy {
@public
  Counter *target;
}
@end

@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector { return [target methodSignatureForSelector:selector]; }
- (void)forwardInvocation:(NSInvocation *)invocation { [invocation invokeWithTarget:target]; }
@end

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

// Eight to a turn, so that the loop itself counts for little. The pool's draining is part of the work.
#define MEASURE(name, turns, ...)                                             \
  do {                                                                        \
    double best = 1e18;                                                       \
    for (int round = 0; round < 100; round++) {                               \
      double start = now();                                                   \
      NSAutoreleasePool *pool = [NSAutoreleasePool new];                      \
      for (int turn = 0; turn < turns; turn++) {                              \
        __VA_ARGS__; __VA_ARGS__; __VA_ARGS__; __VA_ARGS__;                   \
        __VA_ARGS__; __VA_ARGS__; __VA_ARGS__; __VA_ARGS__;                   \
      }                                                                       \
      [pool drain];                                                           \
      double each = (now() - start) / (8 * turns);                            \
      if (each < best) best = each;                                           \
    }                                                                         \
    printf("%s\t%f\n", name, best);                                           \
  } while (0)

static void measureMessages(void) {
  Counter *counter = [Counter new];
  Heir *heir = [Heir new];
  Relay *relay = [Relay alloc];
  relay->target = counter;
  MEASURE("A warm send", 2000, [counter nothing]);
  MEASURE("A send, then `super`", 2000, [heir nothing]);
  MEASURE("A send to a class", 2000, [Counter nothing]);
  MEASURE("`new` and `release`", 500, [[Counter new] release]);
  MEASURE("`respondsToSelector:`", 2000, [counter respondsToSelector:@selector(increment)]);
  MEASURE("`isKindOfClass:`", 2000, [heir isKindOfClass:[NSObject class]]);
  MEASURE("`methodForSelector:`", 2000, [counter methodForSelector:@selector(increment)]);
  MEASURE("`conformsToProtocol:`", 500, [heir conformsToProtocol:@protocol(Counting)]);
  MEASURE("`NSSelectorFromString`", 500, NSSelectorFromString(@"setCount:"));
  MEASURE("`NSClassFromString`", 500, NSClassFromString(@"Counter"));
  MEASURE("Forwarding an invocation", 20, [(id)relay increment]);
}

static void measureKeys(void) {
  Counter *counter = [Counter new], *observed = [Counter new];
  NSNumber *seven = [NSNumber numberWithInt:7];
  counter->next = [Counter new];
  [observed addObserver:counter forKeyPath:@"count" options:NSKeyValueObservingOptionNew context:NULL];
  MEASURE("`valueForKey:`", 100, [counter valueForKey:@"count"]);
  MEASURE("`setValue:forKey:`", 100, [counter setValue:seven forKey:@"count"]);
  MEASURE("`valueForKeyPath:`", 50, [counter valueForKeyPath:@"next.count"]);
  MEASURE("A set with one observer", 10, [observed setCount:turn]);
  [observed removeObserver:counter forKeyPath:@"count"];
}

static NSArray *fillArray(NSArray *members) {
  NSMutableArray *array = [NSMutableArray array];
  for (id member in members) [array addObject:member];
  return array;
}

static NSDictionary *fillDictionary(NSArray *keys) {
  NSMutableDictionary *dictionary = [NSMutableDictionary dictionary];
  for (id key in keys) [dictionary setObject:key forKey:key];
  return dictionary;
}

static void measureCollections(void) {
  NSMutableArray *words = [NSMutableArray array], *counters = [NSMutableArray array];
  for (int index = 0; index < 100; index++) {
    [words addObject:[NSString stringWithFormat:@"the word numbered %d", index * 37 % 100]];
    [counters addObject:[[Counter new] autorelease]];
  }
  MEASURE("Filling an array of 100", 5, fillArray(words));
  MEASURE("Filling a dictionary of 100", 2, fillDictionary(words));
  MEASURE("Sorting 100 strings", 1, [words sortedArrayUsingSelector:@selector(compare:)]);
  MEASURE("Formatting and splitting a string", 10,
          [[NSString stringWithFormat:@"%@ is %d", @"the turn", turn] componentsSeparatedByString:@" "]);
  MEASURE("Archiving 100 objects and back", 1,
          [NSKeyedUnarchiver unarchiveObjectWithData:[NSKeyedArchiver archivedDataWithRootObject:counters]]);
}

int main(void) {
  [NSAutoreleasePool new];
  measureMessages();
  measureKeys();
  measureCollections();
}
