// The built-in value classes copy, compare and print as Foundation's do.
#include <locale.h>

#import <Foundation/Foundation.h>

#include "support.h"

#define assert_format(expected, ...) assert_text(([NSString stringWithFormat:__VA_ARGS__]).UTF8String, expected)

int main(void) {
  @autoreleasepool {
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
