// Ivars, `super`, literals, protocols, instances as plain memory, and messages that find no method.

#include "support.h"

typedef struct { double x, y, z; } Point3;

@protocol Named
- (const char *)name;
@end

@protocol Shape <Named>
- (int)sides;
+ (id)unit:(long)scale;
@end

@interface Polygon : Base <Shape> {
@public
  char kind;
  unsigned flags : 3;
  Point3 centre;
  id label;
}
@property(assign) id label;
@end

@implementation Polygon
@synthesize label;
- (const char *)name { return "polygon"; }
- (int)sides { return 3; }
- (Point3)centre { return centre; }
+ (id)unit:(long)scale { return [self new]; }
@end

@interface Square : Polygon {
  short extra;
}
@end

@implementation Square
- (int)sides { return [super sides] + 1; }
+ (id)unit:(long)scale { return scale ? [super unit:scale] : nil; }
- (id)doesNotRecognize:(SEL)selector { return printf("no %s\n", sel_getName(selector)), nil; }
@end

@implementation Square (Naming)
- (const char *)name { return strcmp([super name], "polygon") ? "?" : "square"; }
+ (id)new { return [super new]; }
@end

@interface Polygon (Missing)
- (long)byReceiver;
- (long)bySelector;
- (const char *)byNobody;
@end

static long first(id self, SEL selector) { return 1; }
static long second(id self, SEL selector) { return 2; }
static IMP byReceiver(id receiver, SEL selector) { return sel_isEqual(selector, @selector(byReceiver)) ? (IMP)first : NULL; }
static IMP bySelector(SEL selector) { return sel_isEqual(selector, @selector(bySelector)) ? (IMP)second : NULL; }
static Class supply(const char *name) { return strcmp(name, "Alias") ? Nil : objc_getClass("Square"); }

int main(void) {
  Square *square = [Square unit:1];
  square->centre = (Point3){1, 2, 3};
  SHOW([square sides] + [square centre].z + [[Square unit:0] sides]);
  SHOW_TEXT([square name]);

  unsigned count;
  Ivar *ivars = class_copyIvarList(objc_getClass("Polygon"), &count);
  for (unsigned i = 0; i < count; i++)
    printf("%s %s %td\n", ivar_getName(ivars[i]), ivar_getTypeEncoding(ivars[i]), ivar_getOffset(ivars[i]));
  SHOW(class_getInstanceSize([square class]));
  object_setIvar(square, class_getInstanceVariable([square class], "label"), @"a literal");
  SHOW_TEXT([[square label] cString]);
  SHOW([(NXConstantString *)[square label] length]);
  SHOW_TEXT(class_getName(class_getSuperclass([@"" class])));

  Square *copy = object_copy(square, 0);
  SHOW(copy != square && ![copy isEqual:square] && copy->centre.y == 2);
  SHOW_TEXT(class_getName(object_setClass(copy, objc_getClass("Polygon"))));
  SHOW([copy sides]);
  free(copy);
  Polygon *byHand = calloc(1, class_getInstanceSize(objc_getClass("Polygon")));
  SHOW(object_setClass(byHand, objc_getClass("Polygon")));
  SHOW(object_getClass(byHand) == objc_getClass("Polygon") && [byHand sides] == 3);
  object_dispose(byHand);

  Protocol *shape = @protocol(Shape);
  SHOW_TEXT(protocol_getName(shape));
  SHOW_TEXT(object_getClassName(shape));
  SHOW(protocol_isEqual(shape, objc_getProtocol("Shape")) && [shape isEqual:objc_getProtocol("Shape")]);
  SHOW(protocol_conformsToProtocol(shape, @protocol(Named)) && !protocol_conformsToProtocol(@protocol(Named), shape));
  SHOW(class_conformsToProtocol(objc_getClass("Polygon"), @protocol(Named)));
  SHOW(class_conformsToProtocol(objc_getClass("Base"), shape));
  SHOW_TEXT(protocol_getMethodDescription(shape, @selector(unit:), YES, NO).types);

  __objc_msg_forward2 = byReceiver;
  __objc_msg_forward = bySelector;
  SHOW([square byReceiver] * 10 + [square bySelector]);
  // GCC's runtime crashes unless this name is known.
  sel_registerName("forward::");
  SHOW_TEXT([square byNobody]);

  char name[] = "Square";
  SHOW_TEXT(class_getName(objc_getClass(name)));
  strcpy(name, "Base");
  SHOW_TEXT(class_getName(objc_getClass(name)));
  SHOW(objc_setGetUnknownClassHandler(supply));
  SHOW(objc_getClass("Alias") == [square class] && !objc_lookUpClass("Alias") && !objc_getClass("Nothing"));
}
