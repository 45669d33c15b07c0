// A class with nothing in it, for a runtime that we are not.

#include <stdio.h>

@interface Stranger
@end

@implementation Stranger
@end

int main(void) { puts("it ran"); }
