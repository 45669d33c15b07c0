// GCC's headers, and a root class that can make its instances.

#include <objc/NXConstStr.h>
#include <objc/Protocol.h>
#include <objc/message.h>
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))
#define SHOW_TEXT(value) printf("%s = %s\n", #value, (value) ?: "(null)")

@interface Base : Object
+ (id)new;
@end

#ifndef SECOND_FILE
@implementation Base
+ (id)new { return class_createInstance(self, 0); }
@end
#endif
