// A program with an NSArray of its own, beside the rest of the built-in Foundation.
#import <objc/NSObject.h>

#include "support.h"

@interface NSArray : NSObject
@property NSUInteger size;
+ (id)arrayWithObjects:(const id[])objects count:(NSUInteger)count;
@end
@implementation NSArray
+ (id)arrayWithObjects:(const id[])objects count:(NSUInteger)count {
  NSArray *array = [[self new] autorelease];
  array.size = count;
  return array;
}
@end

int main(void) {
  @autoreleasepool {
    NSArray *array = @[ [NSObject class], [NSArray class] ];
    assert(array.size == 2 && objc_getClass("NSArray") == [array class]);
  }
}
