// Methods that between them use every way of passing arguments and results.
#import <Foundation/Foundation.h>

#include "support.h"

typedef struct {
  int a, b;
} Small;
typedef struct {
  double x;
  long n;
} Mixed;
typedef struct {
  float x, y, z, w;
} Floats;
typedef struct {
  long values[8];
} Large;

@protocol Calls
- (char)negate:(char)value;
- (float)half:(float)value;
- (double)twice:(double)value;
- (long double)third:(long double)value;
- (Small)swap:(Small)value;
- (Mixed)bump:(Mixed)value;
- (Floats)reverse:(Floats)value;
- (Large)add:(long)amount to:(Large)value;
- (id)same:(id)object;
- (long)integers:(long)a :(int)b :(short)c :(char)d :(long)e :(long)f :(int)g :(char)h :(long)i;
- (double)reals:(double)a :(float)b :(double)c :(double)d :(double)e :(double)f :(double)g :(double)h :(float)i :(double)j;
@end

@interface Callee : NSObject <Calls>
@end

@implementation Callee
+ (void)initialize {
  // The first send passes through here, and must not lose its arguments to this use of the registers.
  char text[256];
  snprintf(text, sizeof text, "%f %f %f %f %f %f %f %f %d %d %d", .1, .2, .3, .4, .5, .6, .7, .8, 1, 2, 3);
  assert(text[0] == '0');
}
- (char)negate:(char)value {
  return -value;
}
- (float)half:(float)value {
  return value / 2;
}
- (double)twice:(double)value {
  return value * 2;
}
- (long double)third:(long double)value {
  return value / 3;
}
- (Small)swap:(Small)value {
  return (Small){value.b, value.a};
}
- (Mixed)bump:(Mixed)value {
  return (Mixed){value.x + 1, value.n + 1};
}
- (Floats)reverse:(Floats)value {
  return (Floats){value.w, value.z, value.y, value.x};
}
- (Large)add:(long)amount to:(Large)value {
  assert([self isKindOfClass:[Callee class]] && sel_isEqual(_cmd, @selector(add:to:)));
  for (int index = 0; index < 8; index++) value.values[index] += amount;
  return value;
}
- (id)same:(id)object {
  return object;
}
- (long)integers:(long)a :(int)b :(short)c :(char)d :(long)e :(long)f :(int)g :(char)h :(long)i {
  return a + 10 * (b + 10 * (c + 10 * (d + 10 * (e + 10 * (f + 10 * (g + 10 * (h + 10 * i)))))));
}
- (double)reals:(double)a :(float)b :(double)c :(double)d :(double)e :(double)f :(double)g :(double)h :(float)i :(double)j {
  return a + 10 * (b + 10 * (c + 10 * (d + 10 * (e + 10 * (f + 10 * (g + 10 * (h + 10 * (i + 10 * j))))))));
}
@end

// Checks that `receiver` answers as a Callee does. The second round finds every cache warm.
static inline void check_calls(id<Calls> receiver) {
  for (int round = 0; round < 2; round++) {
    assert([receiver reals:1 :2 :3 :4 :5 :6 :7 :8 :9 :1] == 1987654321);
    assert([receiver integers:1 :2 :3 :4 :5 :6 :7 :8 :9] == 987654321);
    assert([receiver negate:5] == (char)-5 && [receiver half:3] == 1.5f && [receiver twice:0.25] == 0.5);
    assert([receiver third:1] == 1.0L / 3);
    assert([[receiver same:@"an object that is passed"] isEqual:@"an object that is passed"]);

    Small small = [receiver swap:(Small){1, 2}];
    Mixed mixed = [receiver bump:(Mixed){0.5, 7}];
    Floats floats = [receiver reverse:(Floats){1, 2, 3, 4}];
    Large large = [receiver add:10 to:(Large){{1, 2, 3, 4, 5, 6, 7, 8}}];
    assert(small.a == 2 && small.b == 1 && mixed.x == 1.5 && mixed.n == 8);
    assert(floats.x == 4 && floats.y == 3 && floats.w == 1 && large.values[0] == 11 && large.values[7] == 18);
  }
}
