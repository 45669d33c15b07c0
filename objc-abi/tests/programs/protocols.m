// Protocols, compiled and made at run time.
#import <Foundation/Foundation.h>

#include "support.h"

@protocol Named
- (const char *)name;
@end

@protocol Pet <Named>
@property(nonatomic) int age;
- (void)feed:(NSString *)food;
+ (int)legs;
@optional
- (void)fetch;
+ (void)breed;
@end

@protocol Unadopted
@end

@interface Cat : NSObject <Pet>
@end
@implementation Cat
@synthesize age;
- (const char *)name {
  return "cat";
}
- (void)feed:(NSString *)food {
}
+ (int)legs {
  return 4;
}
@end

@interface Kitten : Cat
@end
@implementation Kitten
@end

static void conformance(void) {
  Protocol *pet = @protocol(Pet), *named = @protocol(Named);
  assert(objc_getProtocol("Pet") == pet && !objc_getProtocol("Nothing"));
  assert_text(protocol_getName(pet), "Pet");
  assert(protocol_isEqual(pet, pet) && !protocol_isEqual(pet, named));
  assert(protocol_conformsToProtocol(pet, pet) && protocol_conformsToProtocol(pet, named));
  assert(!protocol_conformsToProtocol(named, pet));
  assert(class_conformsToProtocol([Cat class], named) && [Kitten conformsToProtocol:named]);
  assert([Cat conformsToProtocol:@protocol(NSObject)]);

  assert(![Cat conformsToProtocol:@protocol(Unadopted)]);
  assert(class_addProtocol([Cat class], @protocol(Unadopted)) && [Kitten conformsToProtocol:@protocol(Unadopted)]);
  assert(!class_addProtocol([Cat class], @protocol(Unadopted)) && !class_addProtocol([Cat class], named));

  // A protocol is an object, which ARC retains and releases.
  HELD id held = pet;
  assert_text(object_getClassName(held), "Protocol");
}

static unsigned count_methods(Protocol *protocol, BOOL required, BOOL instance) {
  unsigned count;
  free(protocol_copyMethodDescriptionList(protocol, required, instance, &count));
  return count;
}

static void contents(void) {
  Protocol *pet = @protocol(Pet);
  assert(count_methods(pet, YES, YES) == 3 && count_methods(pet, YES, NO) == 1);
  assert(count_methods(pet, NO, YES) == 1 && count_methods(pet, NO, NO) == 1);

  struct objc_method_description legs = protocol_getMethodDescription(pet, @selector(legs), YES, NO);
  assert(sel_isEqual(legs.name, @selector(legs)));
  assert_text(legs.types, "i16@0:8");
  assert(!protocol_getMethodDescription(pet, @selector(legs), YES, YES).name);
  assert_text(protocol_getMethodDescription(pet, @selector(feed:), YES, YES).types, "v24@0:8@16");
  assert_text(_protocol_getMethodTypeEncoding(pet, @selector(feed:), YES, YES), "v24@0:8@\"NSString\"16");
  assert_text(property_getAttributes(protocol_getProperty(pet, "age", YES, YES)), "Ti,N");

  unsigned count;
  Protocol *__unsafe_unretained *adopted = protocol_copyProtocolList(pet, &count);
  assert(count == 1 && adopted[0] == @protocol(Named));
  free(adopted);
}

static void made_at_run_time(void) {
  assert(!objc_allocateProtocol("Pet"));
  Protocol *made = objc_allocateProtocol("Made");
  protocol_addProtocol(made, @protocol(Named));
  protocol_addMethodDescription(made, @selector(fetch), "v@:", NO, YES);
  protocol_addProperty(made, "size", (objc_property_attribute_t[]){{"T", "i"}}, 1, YES, YES);
  assert(!objc_getProtocol("Made"));
  objc_registerProtocol(made);

  assert(objc_getProtocol("Made") == made && protocol_conformsToProtocol(made, @protocol(Named)));
  assert_text(protocol_getMethodDescription(made, @selector(fetch), NO, YES).types, "v@:");
  assert_text(property_getName(protocol_getProperty(made, "size", YES, YES)), "size");
  protocol_addMethodDescription(made, @selector(breed), "v@:", NO, YES);
  assert(count_methods(made, NO, YES) == 1);
}

int main(void) {
  conformance();
  contents();
  made_at_run_time();
  assert(protocol_getMethodDescription(@protocol(Pet), @selector(name), YES, YES).name);
}
