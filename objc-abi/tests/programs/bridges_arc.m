// Apple's functions that a bridge to another language binds.
#include <dlfcn.h>
#import <Foundation/Foundation.h>

#include "support.h"

// ARC forbids their names, since it cannot know who owns the memory.
extern void *construct(Class cls, void *bytes) __asm__("objc_constructInstance");
extern void *destruct(void *object) __asm__("objc_destructInstance");

@protocol Wheeled
@end

@interface Part : NSObject
@end

@implementation Part
- (void)dealloc {
  note("part");
}
@end

@interface Cart : NSObject <Wheeled> {
@public
  id first, second;
  long number;
  __weak id owner;
  id last;
}
@property(readonly) long number;
@end

@implementation Cart
@synthesize number;
+ (int)wheels {
  return 4;
}
@end

@interface CartHorse : Cart
@end

@implementation CartHorse
@end

typedef struct {
  long values[4];
} Large;

@protocol Unanswered
- (int)small:(int)value;
- (Large)large;
@end

static void layouts_say_which_words_hold_references(void) {
  assert_text((const char *)class_getIvarLayout(Cart.class), "\x02\x21");
  assert_text((const char *)class_getWeakIvarLayout(Cart.class), "\x31");
  assert(!class_getIvarLayout(Part.class) && !class_getIvarLayout(Nil));
  Class made = objc_allocateClassPair(NSObject.class, "Made", 0);
  class_setIvarLayout(made, (const uint8_t *)"\x01");
  class_setWeakIvarLayout(made, (const uint8_t *)"\x11");
  objc_registerClassPair(made);
  assert(*class_getIvarLayout(made) == 0x01 && *class_getWeakIvarLayout(made) == 0x11);
}

static void an_instance_lives_in_the_callers_memory(void) {
  static char key;
  void *memory = calloc(1, class_getInstanceSize(Cart.class));
  for (int round = 0; round < 2; round++) {
    @autoreleasepool {
      Cart *cart = (__bridge Cart *)construct(Cart.class, memory);
      assert(ADDRESS(cart) == memory && cart.class == Cart.class && !objc_getAssociatedObject(cart, &key));
      cart->first = [Part new];
      objc_setAssociatedObject(cart, &key, [Part new], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    }
    assert_notes("");
    assert(destruct(memory) == memory);
    assert_notes("part part");
    memset(memory, 0, class_getInstanceSize(Cart.class));
  }
  assert(!construct(Nil, memory) && !construct(Cart.class, NULL) && !destruct(NULL));
  free(memory);
}

static void a_duplicate_is_a_sibling_with_the_same_members(void) {
  Class copy = objc_duplicateClass(Cart.class, "Wagon", 0);
  assert(copy == objc_getClass("Wagon") && class_getSuperclass(copy) == NSObject.class);
  assert(class_conformsToProtocol(copy, @protocol(Wheeled)) && class_getProperty(copy, "number") && [copy wheels] == 4);
  assert(class_getInstanceSize(copy) == class_getInstanceSize(Cart.class) && class_getInstanceVariable(copy, "last"));
  @autoreleasepool {
    Cart *wagon = [copy new];
    wagon->number = 7;
    wagon->last = [Part new];
    assert(wagon.number == 7 && ![wagon isKindOfClass:Cart.class]);
  }
  assert_notes("part");
  assert(!objc_duplicateClass(Cart.class, "Wagon", 0));
}

static int doubled(id self, SEL _cmd, int value) { return 2 * value; }
static Large filled(id self, SEL _cmd) { return (Large){{1, 2, 3, 4}}; }

static void a_forward_handler_gets_the_message_itself(void) {
  id<Unanswered> object = (id)[NSObject new];
  objc_setForwardHandler(doubled, filled);
  assert([object small:21] == 42);
#ifdef __x86_64__
  assert([object large].values[3] == 4);
#endif
  objc_setForwardHandler(NULL, NULL);
  assert_raises(NSInvalidArgumentException, [object small:21]);
}

static void classes_are_enumerated_by_image_and_condition(void) {
  void (^list)(Class, BOOL *) = ^(Class cls, BOOL *stop) { note(class_getName(cls)); };
  objc_enumerateClasses(NULL, NULL, NULL, Nil, list);
  assert_notes("Cart CartHorse Part");
  objc_enumerateClasses(dlopen(NULL, RTLD_NOW), "Cart", NULL, Cart.class, list);
  assert_notes("CartHorse");
  objc_enumerateClasses(OBJC_DYNAMIC_CLASSES, NULL, @protocol(Wheeled), Nil, list);
  assert_notes("Wagon");
  objc_enumerateClasses(NULL, NULL, NULL, Nil, ^(Class cls, BOOL *stop) {
    list(cls, stop);
    *stop = YES;
  });
  assert_notes("Cart");
}

static objc_hook_getClass next_class_hook;
static objc_hook_getImageName next_image_hook;
static const void *last_image;

static BOOL supply_class(const char *name, Class *cls) {
  return strcmp(name, "Supplied") == 0 ? (*cls = Part.class, YES) : next_class_hook(name, cls);
}

static BOOL name_image(Class cls, const char **name) {
  return cls == Part.class ? (*name = "elsewhere", YES) : next_image_hook(cls, name);
}

static void note_image(const void *header) { last_image = header; }

static void hooks_chain_to_those_before_them(void) {
  objc_setHook_getClass(supply_class, &next_class_hook);
  assert(objc_getClass("Supplied") == Part.class && objc_lookUpClass("Supplied") && !objc_getClass("Unknown"));
  objc_setHook_getImageName(name_image, &next_image_hook);
  assert_text(class_getImageName(Part.class), "elsewhere");
  assert(strstr(class_getImageName(Cart.class), "bridges") && !class_getImageName(objc_getClass("Wagon")));
  objc_addLoadImageFunc(note_image);
  assert(last_image && memcmp(last_image, "\177ELF", 4) == 0);
}

int main(void) {
  @autoreleasepool {
    layouts_say_which_words_hold_references();
    an_instance_lives_in_the_callers_memory();
    a_duplicate_is_a_sibling_with_the_same_members();
    a_forward_handler_gets_the_message_itself();
    classes_are_enumerated_by_image_and_condition();
    hooks_chain_to_those_before_them();
  }
}
