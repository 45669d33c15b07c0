// Categories on compiled classes and on the classes that the library defines.
#import <Foundation/Foundation.h>

#include "support.h"

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@protocol Marked
@end

@interface Shape : NSObject
- (int)sides;
@end
@interface Square : Shape
@end
@interface Tile : Square
@end

@implementation Shape
- (int)sides {
  return 1;
}
@end
@implementation Square
- (int)sides {
  return 2;
}
@end
@implementation Tile
@end

@interface Square (Extras) <Marked>
@property(nonatomic, readonly) int area;
@property(class, nonatomic, readonly) int corners;
@end
@implementation Square (Extras)
- (int)sides {
  return [super sides] + 40;
}
- (int)area {
  return 9;
}
+ (int)corners {
  return 4;
}
@end

@implementation NSObject (Everywhere)
- (int)answer {
  return 42;
}
@end

@implementation NSString (Doubling)
- (NSUInteger)twiceLength {
  return 2 * self.length;
}
@end

int main(void) {
  @autoreleasepool {
    Tile *tile = AUTORELEASE([Tile new]);
    // The category hides the class's method, and its `super` means the superclass.
    assert([tile sides] == 41);
    assert(tile.area == 9 && Tile.corners == 4);
    assert([tile conformsToProtocol:@protocol(Marked)] && ![Shape conformsToProtocol:@protocol(Marked)]);
    assert(class_getProperty([Square class], "area"));
    assert(class_getProperty(object_getClass([Square class]), "corners"));

    assert([tile answer] == 42 && [@"short" answer] == 42);
    assert([(id)[Tile class] answer] == 42);
    assert([@"short" twiceLength] == 10 && [@"longer than a pointer" twiceLength] == 42);
  }
}
