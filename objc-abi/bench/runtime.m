// Times the basic operations of whichever runtime it is linked with, and prints "row<TAB>figure" lines.
// Build it with `clang -fobjc-arc`, or with GCC, whose runtime has no reference counts and so gets fewer rows.
// `run`, beside this file, does that and compares the results. `benches/peers.rs` is the same program in Rust.
#include <objc/message.h>
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __clang__
#if !__has_feature(objc_arc)
#error "build with -fobjc-arc"
#endif
#define HAS_ARC 1
#define UNRETAINED __unsafe_unretained
// The calls that ARC emits, under names that it will not optimize away.
void *retain(void *object) __asm__("objc_retain");
void release(void *object) __asm__("objc_release");
// ARC would retain and release this one's result.
void dispose(UNRETAINED id object) __asm__("object_dispose");
#else
#define HAS_ARC 0
#define UNRETAINED
#define dispose object_dispose
#endif

__attribute__((objc_root_class))
@interface Root {
  Class isa;
  long value;
}
@end

@implementation Root
// These two tell a GNUstep-style runtime that it may count and allocate without sending messages.
- (void)_ARCCompliantRetainRelease {
}
+ (void)_TrivialAllocInit {
}
+ (id)alloc {
  return class_createInstance(self, 0);
}
- (id)init {
  return self;
}
- (void)dealloc {
  dispose(self);
}
- (long)one {
  return 1;
}
- (long)two {
  return 2;
}
- (id)same:(id)object {
  return object;
}
@end

__attribute__((objc_root_class))
@interface Stranger {
  Class isa;
}
@end

@implementation Stranger
- (void)_ARCCompliantRetainRelease {
}
@end

enum { BATCHES = 5, RECEIVERS = 64, NEW_SELECTORS = 50000, NEW_CLASSES = 5000, METHODS_EACH = 10 };

static Root *receivers[RECEIVERS];
static char names[NEW_SELECTORS][32];

static void require(int condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "wrong result: %s\n", what);
  exit(1);
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

static double resident_bytes(void) {
  long pages = 0;
  FILE *status = fopen("/proc/self/statm", "r");
  require(status && fscanf(status, "%*d %ld", &pages) == 1, "reading /proc/self/statm");
  fclose(status);
  return (double)pages * sysconf(_SC_PAGESIZE);
}

// Each operation runs `count` times, and returns how many of those gave the right result.

static long send_one_class(long count) {
  UNRETAINED Root *receiver = receivers[0];
  long right = 0;
  while (count--) right += [receiver one];
  return right;
}

static long send_many_classes(long count) {
  long right = 0;
  while (count--) {
    UNRETAINED Root *receiver = receivers[count & (RECEIVERS - 1)];
    right += [receiver one];
  }
  return right;
}

#if HAS_ARC
static long send_object(long count) {
  UNRETAINED Root *receiver = receivers[0], *argument = receivers[1];
  long right = 0;
  @autoreleasepool {
    while (count--) {
      id result = [receiver same:argument];
      right += result == argument;
    }
  }
  return right;
}

static long retain_and_release(long count) {
  void *object = (__bridge void *)receivers[0];
  long right = 0;
  while (count--) {
    right += retain(object) == object;
    release(object);
  }
  return right;
}

static __weak Root *weak;

// Not inlined, or the optimizer could load once for the whole loop.
__attribute__((noinline)) static long loads_as(UNRETAINED Root *expected) {
  Root *loaded = weak;
  return loaded == expected;
}

static long load_weakly(long count) {
  weak = receivers[0];
  long right = 0;
  while (count--) right += loads_as(receivers[0]);
  return right;
}
#endif

static long allocate_and_release(long count) {
  long right = 0;
  while (count--) {
    Root *object = [[Root alloc] init];
    right += object != nil;
#if !HAS_ARC
    [object dealloc];
#endif
  }
  return right;
}

static long intern_known(long count) {
  SEL known = sel_registerName("initWithName:reason:");
  long right = 0;
  while (count--) right += sel_registerName("initWithName:reason:") == known;
  return right;
}

static long intern_new(long count) {
  long right = 0;
  while (count--) right += sel_registerName(names[count]) != NULL;
  return right;
}

static long answer(UNRETAINED id self, SEL _cmd) {
  return 1;
}

static Class allocate_class(const char *name) {
  return objc_allocateClassPair(objc_getClass("Root"), name, 0);
}

static long build_classes(long count) {
  long right = 0;
  while (count--) {
    Class made = allocate_class(names[count]);
    for (int method = 0; method < METHODS_EACH; method++) {
      class_addMethod(made, sel_registerName(names[count * METHODS_EACH + method]), (IMP)answer, "q16@0:8");
    }
    objc_registerClassPair(made);
    Root *object = class_createInstance(made, 0);
    right += [object one];
#if !HAS_ARC
    [object dealloc];
#endif
  }
  return right;
}

static long exchange_and_send(long count) {
  Class root = objc_getClass("Root");
  Method one = class_getInstanceMethod(root, @selector(one)), two = class_getInstanceMethod(root, @selector(two));
  UNRETAINED Root *receiver = receivers[0];
  long right = 0, expected = [receiver one];
  while (count--) {
    method_exchangeImplementations(one, two);
    expected = 3 - expected;
    right += [receiver one] == expected;
  }
  return right;
}

static const struct Row {
  const char *name;
  long (*operation)(long count);
  long count;
  // Only an operation that can be repeated runs in several batches.
  int batches;
  // How many subclasses of Root to make first, each with one receiver.
  int subclasses;
  const char *memory_name;
  // How many classes of another hierarchy to make first, each with a method of the same name.
  int unrelated;
} rows[] = {
    {"Warm send, one class (ns)", send_one_class, 10000000, BATCHES},
    {"Warm send, 64 classes (ns)", send_many_classes, 10000000, BATCHES, RECEIVERS},
#if HAS_ARC
    {"Send an object and get one back (ns)", send_object, 1000000, BATCHES},
    {"Retain plus release (ns)", retain_and_release, 2000000, BATCHES},
    {"Weak load, with its release (ns)", load_weakly, 1000000, BATCHES},
#endif
    {"Allocate plus release (ns)", allocate_and_release, 1000000, BATCHES},
    {"Intern a known selector (ns)", intern_known, 500000, BATCHES},
    {"Intern a new selector (ns)", intern_new, NEW_SELECTORS, 1},
    {"Build a class and message it (ns)", build_classes, NEW_CLASSES, 1, 0, "Memory per built class (bytes)"},
    {"Exchange two methods, then send (ns)", exchange_and_send, 20000, BATCHES},
    {"The same among 10,000 unrelated classes (ns)", exchange_and_send, 200, BATCHES, .unrelated = 10000},
};

static void make_receivers(int subclasses) {
  for (int index = 0; index < RECEIVERS; index++) {
    Class cls = objc_getClass("Root");
    if (index < subclasses) {
      char name[32];
      snprintf(name, sizeof name, "Receiver%d", index);
      objc_registerClassPair(cls = allocate_class(name));
    }
    receivers[index] = [[cls alloc] init];
  }
}

static void make_unrelated(int count) {
  while (count--) {
    Class made = objc_allocateClassPair(objc_getClass("Stranger"), names[count], 0);
    class_addMethod(made, @selector(one), (IMP)answer, "q16@0:8");
    objc_registerClassPair(made);
    static Root *kept[NEW_SELECTORS];
    kept[count] = class_createInstance(made, 0);
    require([kept[count] one] == 1, "making an unrelated class");
  }
}

static void measure(const struct Row *row) {
  make_unrelated(row->unrelated);
  make_receivers(row->subclasses);
  double best = 0, memory = resident_bytes();
  for (int batch = 0; batch < row->batches; batch++) {
    double start = nanoseconds();
    long right = row->operation(row->count);
    double elapsed = nanoseconds() - start;
    require(right == row->count, row->name);
    if (batch == 0 || elapsed < best) best = elapsed;
  }
  memory = resident_bytes() - memory;
  printf("%s\t%.3f\n", row->name, best / row->count);
  if (row->memory_name) printf("%s\t%.0f\n", row->memory_name, memory / row->count);
}

// An argument picks the rows whose names contain it.
int main(int argc, char **argv) {
  for (int index = 0; index < NEW_SELECTORS; index++) snprintf(names[index], sizeof *names, "generatedName%d", index);
  // A process per row, so that the classes and selectors of one do not slow the next.
  for (size_t index = 0; index < sizeof rows / sizeof *rows; index++) {
    if (argc > 1 && !strstr(rows[index].name, argv[1])) continue;
    if (fork() == 0) {
      measure(&rows[index]);
      exit(0);
    }
    int status;
    require(wait(&status) > 0 && status == 0, rows[index].name);
  }
  return 0;
}
