// The built-in value classes copy, compare and print as Foundation's do.
#include <locale.h>

#import <Foundation/Foundation.h>

#include "support.h"

#define assert_format(expected, ...) assert_text(([NSString stringWithFormat:__VA_ARGS__]).UTF8String, expected)

typedef struct __attribute__((objc_boxable)) {
  char mark;
  double size;
} Padded;

static void boxed_values(void) {
  Padded first, second, read;
  memset(&first, 0x00, sizeof first), memset(&second, 0xFF, sizeof second);
  first.mark = second.mark = 'm', first.size = second.size = 2.5;
  NSValue *value = @(first), *same = [NSValue value:&second withObjCType:@encode(Padded)];
  assert([value isEqualToValue:same] && value.hash == same.hash && [AUTORELEASE([value copy]) isEqual:value]);
  [value getValue:&read];
  assert(read.mark == 'm' && read.size == 2.5);
  assert_text(value.objCType, @encode(Padded));
  assert_raises(NSInvalidArgumentException, [value getValue:&read size:1]);
  assert_raises(NSInvalidArgumentException, [NSValue valueWithBytes:&read objCType:"{Opaque}"]);

  int bits = 0;
  assert(![[NSValue value:&bits withObjCType:"i"] isEqual:[NSValue value:&bits withObjCType:"f"]]);
  assert([NSValue valueWithPointer:&bits].pointerValue == &bits && [NSValue valueWithNonretainedObject:value].nonretainedObjectValue == value);
  NSRange range = [NSValue valueWithRange:NSMakeRange(3, 4)].rangeValue;
  assert(range.location == 3 && range.length == 4);

  NSIndexSet *indexes = [NSIndexSet indexSetWithIndexesInRange:range], *none = [NSIndexSet indexSetWithIndexesInRange:NSMakeRange(3, 0)];
  assert(indexes.count == 4 && indexes.firstIndex == 3 && indexes.lastIndex == 6 && [indexes containsIndex:6] && ![indexes containsIndex:7]);
  assert(none.firstIndex == NSNotFound && none.lastIndex == NSNotFound && ![none isEqual:indexes]);
}

static void user_info(void) {
  NSDictionary *info = @{NSLocalizedDescriptionKey : @"the disk is full", @"free" : @0};
  NSError *error = [NSError errorWithDomain:@"disk" code:28 userInfo:info], *bare = [NSError errorWithDomain:@"disk" code:28 userInfo:nil];
  assert([error.userInfo isEqual:info] && !bare.userInfo);
  assert_format("the disk is full; the operation failed (disk error 28)", @"%@; %@", error.localizedDescription, bare.localizedDescription);
  assert([error isEqual:[NSError errorWithDomain:@"disk" code:28 userInfo:info]] && ![error isEqual:bare]);
  assert(![error isEqual:[NSError errorWithDomain:@"disk" code:28 userInfo:@{NSLocalizedDescriptionKey : @"the disk is full"}]]);
  NSException *exception = [NSException exceptionWithName:@"Name" reason:@"reason" userInfo:info];
  assert([exception.userInfo isEqual:info] && ([[@[ error, exception ] valueForKeyPath:@"userInfo.free"] isEqual:@[ @0, @0 ]]));
}

int main(void) {
  @autoreleasepool {
    assert_format("b a 1.5 b 100%", @"%2$@ %1$s %3$.1f %2$@ 100%%", "a", @"b", 1.5);
    assert_format("-1 2 10 $5", @"%D %U %O $%d", -1, 2, 8, 5);
    for (NSString *wrong in @[ @"%2$d", @"%1$d %d", @"%1$*d" ]) {
      assert_raises(NSInvalidArgumentException, [NSString stringWithFormat:wrong, 1, 2]);
    }
    assert(AUTORELEASE([NSNull new]) == [NSNull null]);
    assert(![NSInvocation invocationWithMethodSignature:[NSMethodSignature signatureWithObjCTypes:"v@:"]].selector);
    NSProxy *proxy = AUTORELEASE([NSProxy alloc]);
    assert([proxy.debugDescription isEqual:proxy.description]);
    boxed_values();
    user_info();
    assert(@(1e19).unsignedLongValue == 10000000000000000000ul && @(-1).unsignedLongValue == ULONG_MAX);
    assert_format("0.1 0.3333333333333333 2e+30 1e-05", @"%@ %@ %@ %@", @0.1f, @(1.0 / 3), @2e30, @0.00001);
    const unichar units[] = {0xE9, 0xD83C, 0xDF89, 0};
    assert_format("é🎉 é🎉", @"%S %C%C%C", units, units[0], units[1], units[2]);

    // This changes nothing on a machine that has no such locale.
    setlocale(LC_ALL, "de_DE.UTF-8");
    assert_format("2.50 1e+03", @"%.2f %.0e", 2.5, 1000.0);

    NSSet *set = [NSSet setWithObjects:@"one", @"two", nil], *same = [NSSet setWithObjects:@"two", @"one", nil];
    assert([AUTORELEASE([set copy]) isEqual:same] && set.hash == same.hash && ![set isEqual:[NSSet setWithObject:@"one"]]);
    NSException *exception = [NSException exceptionWithName:@"Name" reason:@"reason" userInfo:nil];
    assert_text([(NSException *)AUTORELEASE([exception copy]) reason].UTF8String, "reason");

    NSError *first = [[NSError alloc] initWithDomain:@"first" code:1 userInfo:nil];
    NSError *second = [RETAIN(first) initWithDomain:@"second" code:2 userInfo:nil];
    assert(first.code == 1 && second.code == 2);
    RELEASE(first), RELEASE(second);
  }
}
