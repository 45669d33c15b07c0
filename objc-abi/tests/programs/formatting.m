// NSLog and the other takers of a format.
#import <Foundation/Foundation.h>

#include "support.h"

#define assert_format(expected, ...) assert_text(([NSString stringWithFormat:__VA_ARGS__].UTF8String), expected)

@interface Described : NSObject
@end
@implementation Described
- (NSString *)description {
  return [NSString stringWithFormat:@"<%d%%s>", 5];
}
@end

static void formats(void) {
  assert_format("plain 100%", @"plain 100%%");
  assert_format("-1 4294967295 ff 0X1F 17 c", @"%d %u %x %#X %o %c", -1, -1u, 255, 31, 15, 'c');
  assert_format("-5000000000 18446744073709551615 8 -2 1", @"%ld %llu %zu %hd %hhu", -5000000000, ULLONG_MAX,
                sizeof(long), (short)-2, (unsigned char)1);
  assert_format("[  007] [7    ] [+7] [   7]", @"[%5.3d] [%-5d] [%+d] [%*d]", 7, 7, 7, 4, 7);
  assert_format("1.50 1.000000e+03 0.25 2.5", @"%.2f %e %g %.1Lf", 1.5, 1e3, 0.25, 2.5L);
  assert_format("né te 0x10", @"%s %.*s %p", "né", 2, "text", (void *)16);
  assert_format("a 🦀 12 (null) NSError", @"%@ %@ %@ %@ %@", @"a", @"🦀", @12, nil, [NSError class]);
  // A description is text, not a further format.
  assert_format("<5%s>", @"%@", AUTORELEASE([Described new]));
  // More of each kind than there are registers.
  assert_format("1 2 3 4 5 6 7 8 x 1 2 3 4 5 6 7 8 9 10", @"%d %d %d %d %d %d %d %d %@ %g %g %g %g %g %g %g %g %g %g", 1,
                2, 3, 4, 5, 6, 7, 8, @"x", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.);
  assert(([NSString stringWithFormat:@"%5000d", 1].length == 5000));
  assert(strstr([AUTORELEASE([NSObject new]) description].UTF8String, "<NSObject: 0x"));
}

static void exceptions(void) {
  NSException *caught = nil;
  @try {
    [NSException raise:NSRangeException format:@"%d is beyond %@", 9, @"the end"];
  } @catch (NSException *exception) {
    caught = exception;
  }
  assert([caught.name isEqual:@"NSRangeException"] && [caught.reason isEqual:@"9 is beyond the end"]);
}

int main(void) {
  @autoreleasepool {
    formats();
    exceptions();
    const char *logged = stderr_of(^{
      NSLog(@"%@ has %d legs and weighs %.1f", @"the dog", 4, 9.5);
    });
    assert(strstr(logged, "the dog has 4 legs and weighs 9.5\n"));
  }
}
