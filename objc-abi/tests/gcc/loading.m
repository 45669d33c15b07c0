// The order of `+load` and of categories, where one file needs the classes of the next.

#include "support.h"

#define LOAD + (void)load { puts(__func__); }
#define CLASS(name, above) @interface name : above @end @implementation name LOAD @end

@interface Late : Base
- (const char *)who;
- (const char *)what;
@end

#ifdef SECOND_FILE

@implementation Late
LOAD
- (const char *)who { return "the class"; }
- (const char *)what { return "the class"; }
@end

@implementation Late (Second)
LOAD
- (const char *)who { return "the second file's category"; }
- (const char *)what { return "the second file's category"; }
@end

CLASS(Sibling, Late)
CLASS(Cousin, Base)

#else

CLASS(Early, Late)
CLASS(Earlier, Early)
CLASS(Apart, Base)
CLASS(Aside, Base)

@implementation Late (First)
LOAD
- (const char *)who { return "the first file's category"; }
@end

@implementation Apart (One)
LOAD
+ (void)initialize { printf("initialize %s\n", class_getName(self)); }
@end

@implementation Apart (Two)
LOAD
@end

@implementation Base (Initializing)
+ (void)initialize { printf("inherited initialize %s\n", class_getName(self)); }
@end

int main(void) {
  SHOW_TEXT([[Earlier new] who]);
  SHOW_TEXT([[Earlier new] what]);
  SHOW([Apart new] != nil);
  SHOW(class_respondsToSelector(objc_getClass("Aside"), @selector(class)));
}

#endif
