// Objective-C++: both kinds of exception in both kinds of handler.
#include "support.h"
#include <exception>
#include <initializer_list>
#include <stdexcept>

#import <objc/NSObject.h>

static int living;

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

struct Guard {
  ~Guard() { note("guard"); }
};

__attribute__((noinline)) static void throw_object() { @throw AUTORELEASE([Fault new]); }
__attribute__((noinline)) static void throw_error() { throw std::runtime_error("error"); }

static void directly(void (*body)()) { body(); }

static void through_finally(void (*body)()) {
  @try {
    body();
  } @finally {
    note("finally");
  }
}

static void through_cxx_rethrow(void (*body)()) {
  try {
    Guard guard;
    body();
  } catch (...) {
    throw;
  }
}

static void through_objc_rethrow(void (*body)()) {
  @try {
    body();
  } @catch (...) {
    @throw;
  }
}

static void through_exception_ptr(void (*body)()) {
  std::exception_ptr kept;
  try {
    body();
  } catch (...) {
    kept = std::current_exception();
  }
  std::rethrow_exception(kept);
}

static void catch_both(void (*route)(void (*)())) {
  for (auto body : {throw_object, throw_error}) {
    @autoreleasepool {
      try {
        @try {
          route(body);
        } @catch (Fault *fault) {
          note(object_getClassName(fault));
        } @catch (id other) {
          note("wrong clause");
        }
      } catch (void *) {
        note("wrong clause");
      } catch (const std::exception &error) {
        note(error.what());
      }
    }
    assert(living == 0 && std::uncaught_exceptions() == 0 && !std::current_exception());
  }
}

int main() {
  catch_both(directly);
  assert_notes("Fault error");
  catch_both(through_finally);
  assert_notes("finally Fault finally error");
  catch_both(through_cxx_rethrow);
  assert_notes("guard Fault guard error");
  catch_both(through_objc_rethrow);
  assert_notes("Fault error");
  catch_both(through_exception_ptr);
  assert_notes("Fault error");

  try {
    @throw @"tagged";
  } catch (const std::exception &) {
    note("wrong clause");
  } catch (id object) {
    note([object isEqual:@"tagged"] ? "tagged" : "wrong object");
  }
  assert_notes("tagged");
}
