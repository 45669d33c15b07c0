// @throw, @catch and @finally.
// Also linked statically.
#include "support.h"
#include <objc/objc-exception.h>
#include <pthread.h>

#import <objc/NSObject.h>

static _Atomic int living;

@interface Fault : NSObject
@end

@implementation Fault
- (instancetype)init {
  living++;
  return [super init];
}
- (void)dealloc {
  living--;
  SUPER_DEALLOC();
}
@end

@interface Overflow : Fault
@end

@implementation Overflow
@end

__attribute__((noinline)) static void fail(id object) { @throw object; }

// Only the exception keeps the object. This calls the function itself, since under ARC `@throw` autoreleases.
__attribute__((noinline)) static void fail_with_new(Class kind) {
  id object = [kind new];
  @try {
    objc_exception_throw(object);
  } @finally {
    RELEASE(object);
  }
}

static const char *clause_for(id object) {
  @try {
    fail(object);
  } @catch (Overflow *overflow) {
    return overflow == object ? "overflow" : "wrong object";
  } @catch (Fault *fault) {
    return fault == object ? "fault" : "wrong object";
  } @catch (id other) {
    return other == object ? "id" : "wrong object";
  }
  return "none";
}

static void the_first_matching_clause_catches(void) {
  Fault *fault = [Fault new], *overflow = [Overflow new];
  assert_text(clause_for(overflow), "overflow");
  assert_text(clause_for(fault), "fault");
  assert_text(clause_for([Fault class]), "id");
  assert_text(clause_for(nil), "id");
  assert_text(clause_for(@"tagged"), "id");
  RELEASE(fault);
  RELEASE(overflow);
}

static void note_cleanup(int *unused) { note("cleanup"); }

static void pass_through(void) {
  __attribute__((cleanup(note_cleanup), unused)) int guard;
  @try {
    @try {
      fail_with_new([Fault class]);
    } @catch (Overflow *overflow) {
      note("wrong clause");
    } @finally {
      note("inner");
    }
  } @catch (...) {
    note("catch-all");
    @throw;
  } @finally {
    note("outer");
  }
}

static void the_object_lives_until_its_last_handler_ends(void) {
  @try {
    pass_through();
  } @catch (Fault *fault) {
    assert(living == 1 && [fault class] == [Fault class]);
    note("caught");
  }
  assert_notes("inner catch-all outer cleanup caught");
}

static void handlers_nest(void) {
  @try {
    fail_with_new([Fault class]);
  } @catch (id outer) {
    @try {
      fail_with_new([Overflow class]);
    } @catch (id inner) {
      assert(living == 2 && [inner class] == [Overflow class]);
    }
    for (int round = 0; round < 2; round++) {
      @try {
        @throw;
      } @catch (id again) {
        assert(again == outer);
      }
    }
    assert(living == 1);
  }
}

static int finally_returns(void) {
  @try {
    fail_with_new([Fault class]);
  } @finally {
    return 7;
  }
}

static void finally_can_drop_or_replace_an_exception(void) {
  assert(finally_returns() == 7 && living == 0);
  @try {
    @try {
      fail_with_new([Fault class]);
    } @finally {
      fail_with_new([Overflow class]);
    }
  } @catch (Overflow *overflow) {
    assert(living == 1);
    note("replaced");
  }
  assert_notes("replaced");
}

static void *throw_often(void *unused) {
  for (int round = 0; round < 200; round++) {
    @autoreleasepool {
      @try {
        fail_with_new([Overflow class]);
      } @catch (Fault *fault) {
        assert([fault class] == [Overflow class]);
      }
    }
  }
  return NULL;
}

static void *exit_thread(void *unused) {
  @try {
    pthread_exit(notes);
  } @catch (id object) {
    note("wrong clause");
  } @finally {
    note("finally");
  }
  return NULL;
}

static void threads_have_their_own_exceptions(void) {
  pthread_t threads[4];
  for (int index = 0; index < 4; index++) pthread_create(&threads[index], NULL, index ? throw_often : exit_thread, NULL);
  for (int index = 0; index < 4; index++) {
    void *result;
    pthread_join(threads[index], &result);
    assert(result == (index ? NULL : notes));
  }
  assert_notes("finally");
}

static void report(id object) { fprintf(stderr, "handler got %s\n", object_getClassName(object)); }

static void an_uncaught_exception_aborts(void) {
  assert(strstr(stderr_of_abort(^{ fail([Fault new]); }), "uncaught exception of class Fault"));
  assert(strstr(stderr_of_abort(^{ fail(nil); }), "uncaught exception: nil"));
  assert(objc_setUncaughtExceptionHandler(report) == NULL);
  assert(strstr(stderr_of_abort(^{ fail_with_new([Overflow class]); }), "handler got Overflow"));
  assert(objc_setUncaughtExceptionHandler(NULL) == report);
}

int main(void) {
  void (*tests[])(void) = {the_first_matching_clause_catches, the_object_lives_until_its_last_handler_ends,
                           finally_can_drop_or_replace_an_exception, handlers_nest,
                           threads_have_their_own_exceptions, an_uncaught_exception_aborts};
  for (size_t index = 0; index < sizeof tests / sizeof *tests; index++) {
    @autoreleasepool {
      tests[index]();
    }
    assert(living == 0);
  }
}
