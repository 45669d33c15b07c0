// String literals, tagged and static; strings and numbers made at run time.
// Also linked statically.
#import <Foundation/Foundation.h>

#include "support.h"

static NSString *const global = @"a literal at file scope";

static BOOL is_tagged(id object) {
  uintptr_t bits = (uintptr_t)ADDRESS(object);
  return (bits & OBJC_SMALL_OBJECT_MASK) != 0;
}

// A literal is interchangeable with a string made from the same text.
static void check(NSString *literal, const char *text, NSUInteger length) {
  NSString *made = [NSString stringWithUTF8String:text];
  assert([literal isKindOfClass:[NSString class]] && literal.length == length && made.length == length);
  assert_text(literal.UTF8String, text);
  assert([literal lengthOfBytesUsingEncoding:NSUTF8StringEncoding] == strlen(text));
  assert([literal isEqual:made] && [made isEqualToString:literal] && literal.hash == made.hash);
  assert(![literal isEqual:@"something else"] && ![literal isEqual:nil] && ![literal isEqual:@1]);
  assert([AUTORELEASE([literal copy]) isEqual:literal] && [literal.description isEqual:literal]);
}

static void strings(void) {
  assert(is_tagged(@"") && is_tagged(@"12345678") && !is_tagged(@"123456789"));
  assert([global isKindOfClass:[NSConstantString class]]);
  check(@"", "", 0);
  check(@"a", "a", 1);
  check(@"12345678", "12345678", 8);
  check(@"123456789", "123456789", 9);
  check(global, "a literal at file scope", 23);
  check(@"né", "né", 2);
  check(@"a 🦀", "a 🦀", 4);
  check([@"tagged " stringByAppendingString:@"and not so tagged"], "tagged and not so tagged", 24);
  assert([@"abc" characterAtIndex:2] == 'c' && [global characterAtIndex:2] == 'l');
  assert([@"a 🦀" characterAtIndex:2] == 0xd83e);

  NSString *kinds[] = {@"abc", global, [global stringByAppendingString:@"!"]};
  for (int kind = 0; kind < 3; kind++) {
    @try {
      [kinds[kind] characterAtIndex:99];
      assert(!"an index past the end was accepted");
    } @catch (NSException *exception) {
      assert(exception.name == NSRangeException);
    }
  }
}

static void numbers(void) {
  assert([@42 intValue] == 42 && [@-1L longValue] == -1 && [@'a' charValue] == 'a' && [@7UL integerValue] == 7);
  assert([@YES boolValue] && ![@NO boolValue] && [@2.5 doubleValue] == 2.5 && [@0.25f floatValue] == 0.25f);
  assert([@(ULLONG_MAX) unsignedLongLongValue] == ULLONG_MAX && [@(LLONG_MIN) longLongValue] == LLONG_MIN);
  assert([@((short)-3) shortValue] == -3 && [@2.75 intValue] == 2);
  assert([@3 isEqual:@3.0] && [@3 hash] == [@3.0 hash] && ![@3 isEqual:@4]);
  assert_text([@12 description].UTF8String, "12");
}

static void names(void) {
  assert([NSStringFromClass([NSError class]) isEqual:@"NSError"] && NSClassFromString(@"NSError") == [NSError class]);
  assert([NSStringFromSelector(@selector(a:b:)) isEqual:@"a:b:"]);
  assert(sel_isEqual(NSSelectorFromString(@"a:b:"), @selector(a:b:)));
  assert(NSProtocolFromString(NSStringFromProtocol(@protocol(NSCopying))) == @protocol(NSCopying));
  assert(!NSClassFromString(@"Nothing") && !NSClassFromString(nil) && !NSStringFromClass(Nil));
  assert(!NSSelectorFromString(nil) && !NSStringFromSelector(NULL));
}

int main(void) {
  @autoreleasepool {
    strings();
    numbers();
    names();
  }
}
