// Exceptions of another language, in Objective-C frames.
#include "support.h"
#include <objc/hooks.h>
#include <unwind.h>

#import <Foundation/Foundation.h>

enum { FOREIGN_CLASS = 42 };

static void delete_foreign(_Unwind_Reason_Code reason, struct _Unwind_Exception *exception) {
  note("deleted");
  free(exception);
}

__attribute__((noinline)) static void throw_foreign(void) {
  struct _Unwind_Exception *exception = calloc(1, sizeof *exception);
  exception->exception_class = FOREIGN_CLASS;
  exception->exception_cleanup = delete_foreign;
  _Unwind_RaiseException(exception);
  abort();
}

static void pass_through(void) {
  @try {
    throw_foreign();
  } @finally {
    note("finally");
  }
}

static void only_a_catch_all_catches(void) {
  @try {
    pass_through();
  } @catch (id object) {
    note("wrong clause");
  } @catch (...) {
    note("caught");
  }
  assert_notes("finally caught deleted");
}

static void it_is_deleted_once_however_often_it_is_rethrown(void) {
  @try {
    @try {
      throw_foreign();
    } @catch (...) {
      for (int round = 0; round < 2; round++) {
        @try {
          @throw;
        } @catch (...) {
          note("inner");
        }
      }
      @throw;
    }
  } @catch (...) {
    note("outer");
  }
  assert_notes("inner inner outer deleted");
}

@interface Box : NSObject {
  struct _Unwind_Exception *exception;
}
@end

@implementation Box
+ (id)exceptionWithForeignException:(struct _Unwind_Exception *)exception {
  Box *box = [[self new] autorelease];
  box->exception = exception;
  return box;
}
- (void)rethrow {
  struct _Unwind_Exception *taken = exception;
  exception = NULL;
  note("unboxed");
  _Unwind_Resume_or_Rethrow(taken);
}
- (void)dealloc {
  if (exception) _Unwind_DeleteException(exception);
  [super dealloc];
}
@end

static Class box_class(int64_t exception_class) { return exception_class == FOREIGN_CLASS ? [Box class] : Nil; }

static void a_hook_boxes_it(void) {
  _objc_class_for_boxing_foreign_exception = box_class;
  @autoreleasepool {
    @try {
      @try {
        pass_through();
      } @catch (Box *box) {
        note("box");
        @throw;
      }
    } @catch (id object) {
      note(object_getClassName(object));
    }
  }
  assert_notes("finally box unboxed Box deleted");
}

// The runtime panics here, since Rust may not keep a block that is on the stack.
static void panic(int captured) { [^{ return captured; } valueForKey:@"self"]; }

static Class box_anything(int64_t exception_class) { return [Box class]; }

static void a_panic_prints_its_message_and_aborts(void) {
  _objc_class_for_boxing_foreign_exception = box_anything;
  assert(strstr(stderr_of_abort(^{ panic(1); }), "cannot retain a block"));
  const char *text = stderr_of_abort(^{
    @try {
      panic(2);
    } @catch (id object) {
      _exit(1);
    } @finally {
      fputs("finally ran\n", stderr);
    }
  });
  assert(strstr(text, "cannot retain a block") && strstr(text, "finally ran\nobjc: nothing caught a panic"));
}

int main(void) {
  only_a_catch_all_catches();
  it_is_deleted_once_however_often_it_is_rethrown();
  assert(strstr(stderr_of_abort(^{ pass_through(); }), "nothing caught"));
  a_hook_boxes_it();
  a_panic_prints_its_message_and_aborts();
}
