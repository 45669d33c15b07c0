// What a Foundation that was written for GNUstep's runtime relies on, with a small root class in that style.
#include <Block.h>
#include <alloca.h>
#include <objc/Protocol.h>
#include <objc/blocks_private.h>
#include <objc/hooks.h>
#include <objc/objc-arc.h>
#include <objc/objc-auto.h>

#include "support.h"

OBJC_ROOT_CLASS
@interface Root {
  Class isa;
}
@end

@implementation Root
+ (id)new { return class_createInstance(self, 0); }
+ (Class)class { return self; }
- (void)_ARCCompliantRetainRelease {}
- (id)retain { return objc_retain_fast_np(self); }
- (void)release { objc_release_fast_np(self); }
- (id)autorelease { return objc_autorelease(self); }
- (void)dealloc { object_dispose(self); }
- (int)answer { return 1; }
@end

@protocol Marked
@end

@interface Token : Root <Marked>
@end

@implementation Token
- (void)release {
  note("release");
  [super release];
}
- (void)dealloc {
  note("dealloc");
  [super dealloc];
}
- (int)replaced { return 1; }
@end

@implementation Token (Later)
#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
- (int)replaced { return 2; }
@end

@interface Wary : Root
@end

@implementation Wary
- (id)autorelease {
  note("autorelease");
  return [super autorelease];
}
@end

@interface Leaf : Token
@end

@implementation Leaf
+ (void)initialize { [[Token new] autorelease]; }
@end

@implementation Protocol (Naming)
- (const char *)ownName { return protocol_getName(self); }
@end

// It has no -release, so that message is forwarded like any other.
OBJC_ROOT_CLASS
@interface Zombie {
  Class isa;
}
@end

@implementation Zombie
- (void)forwardInvocation:(id)invocation {}
@end

static int two(id self, SEL _cmd) { return 2; }
static int three(id self, SEL _cmd) { return 3; }
static void note_selector(id self, SEL _cmd) { note(sel_getName(_cmd)); }
static id copy_block(id self, SEL _cmd) { return _Block_copy(self); }
static void release_block(id self, SEL _cmd) { _Block_release(self); }

static void initialize_autoreleases_into_its_senders_pool(void) {
  @autoreleasepool {
    [Leaf class];
    assert_notes("");
  }
  assert_notes("release dealloc");
}

static void blocks_move_under_the_root_and_take_its_methods(void) {
  assert(objc_create_block_classes_as_subclasses_of([Root class]));
  assert(!objc_create_block_classes_as_subclasses_of([Token class]));
  Class parent = objc_lookUpClass("_NSBlock");
  assert(class_getSuperclass(parent) == [Root class]);
  assert(class_addMethod(parent, @selector(retain), (IMP)copy_block, "@@:"));
  assert(class_addMethod(parent, @selector(release), (IMP)release_block, "v@:"));

  id token = [Token new];
  int (^on_stack)(void) = ^{ return [token answer]; };
  int (^kept)(void) = [(id)on_stack retain];
  [token release];
  assert_notes("release");
  assert(kept != on_stack && kept() == 1 && [(id)kept answer] == 1);
  assert(_Block_tryRetain(kept) && !_Block_isDeallocating(kept) && object_getRetainCount_np(kept) == 2);
  ((void (*)(id, SEL))objc_msgSend)(kept, @selector(release));
  objc_release(on_stack);
  assert_notes("");
  objc_release(kept);
  assert_notes("release dealloc");
}

static void a_slot_is_the_method_and_holds_until_the_version_moves(void) {
  uint64_t version;
  struct objc_slot2 *slot = objc_get_slot2([Leaf class], @selector(answer), &version);
  assert((Method)slot == class_getInstanceMethod([Root class], @selector(answer)));
  assert(((int (*)(id, SEL))slot->method)(nil, NULL) == 1);
  id leaf = [Leaf new];
  assert([leaf answer] == 1 && version != 0 && version == objc_method_cache_version);
  assert(objc_slot_lookup_version(&leaf, @selector(answer), &version) == slot && version == objc_method_cache_version);

  IMP original = method_setImplementation((Method)slot, (IMP)three);
  assert(slot->method == (IMP)three && version != objc_method_cache_version);
  method_setImplementation((Method)slot, original);
  version = objc_method_cache_version;
  class_addMethod([Leaf class], @selector(answer), (IMP)two, "i@:");
  assert(version != objc_method_cache_version && objc_get_slot2([Leaf class], @selector(answer), NULL)->method == (IMP)two);
  object_dispose(leaf);
}

static void selectors_carry_their_types(void) {
  SEL first = sel_registerTypedName_np("bump:", "i20@0:8i16");
  assert(sel_registerTypedName_np("bump:", "i24@0:8ni16") == first && sel_copyTypes_np("bump:", NULL, 0) == 1);
  sel_registerTypedName_np("bump:", "i24@0:8[2i]16");
  sel_registerTypedName_np("bump:", "i24@0:8[3i]16");
  assert(sel_copyTypes_np("bump:", NULL, 0) == 3 && sel_copyTypes_np("neverNamed", NULL, 0) == 0);
  assert_text(sel_getType_np(method_getName(class_getInstanceMethod([Root class], @selector(answer)))), "i16@0:8");
}

static void a_method_list_ends_with_what_categories_replaced(void) {
  unsigned count;
  Method *methods = class_copyMethodList([Token class], &count);
  assert(count == 4 && sel_isEqual(method_getName(methods[3]), @selector(replaced)));
  assert(((int (*)(id, SEL))method_getImplementation(methods[3]))(nil, NULL) == 1);
  Token *token = [Token new];
  assert([token replaced] == 2);
  method_exchangeImplementations(methods[3], class_getInstanceMethod([Token class], @selector(replaced)));
  assert([token replaced] == 1);
  object_dispose(token);
  free(methods);
}

static void the_class_of_one_object_is_hidden_and_used_again(void) {
  static char key;
  id first = [Root new];
  assert(object_addMethod_np(first, @selector(answer), (IMP)two, "i@:") && [first answer] == 2);
  Class hidden = *(Class *)first;
  assert(object_getClass(first) == [Root class] && hidden != [Root class]);

  objc_setAssociatedObject(first, &key, (id)[Token class], OBJC_ASSOCIATION_ASSIGN);
  id clone = object_clone_np(first);
  [first release];
  assert([clone answer] == 2 && object_getPrototype_np(clone) == first);
  assert(objc_getAssociatedObject(clone, &key) == (id)[Token class]);
  [clone release];

  id second = [Root new];
  object_addMethod_np(second, @selector(replaced), (IMP)three, "i@:");
  assert(*(Class *)second == hidden && [second answer] == 1 && [second replaced] == 3);
  [second release];
}

// AddressSanitizer would move the locals off the stack.
__attribute__((no_sanitize("address")))
static void other_memory_takes_a_class_and_nothing_in_front_is_touched(void) {
  size_t size = 8 * sizeof(void *);
  unsigned char *on_stack = memset(alloca(size), 0xA5, size), *zeroed = calloc(1, size);
  for (int index = 0; index < 2; index++) {
    unsigned char *memory = index ? on_stack : zeroed;
    memset(memory, 0xA5, size / 2);
    id object = (id)(memory + size / 2);
    object_setClass(object, [Token class]);
    assert(object_getClass(object) == [Token class]);
    object_setClass(object, [Root class]);
    objc_release(objc_retain(object));
    [object release];
    assert(object_getClass(object) == [Root class] && [object answer] == 1);
    for (size_t byte = 0; byte < size / 2; byte++) assert(memory[byte] == 0xA5);
  }
  free(zeroed);
}

static struct objc_slot *noting_slot(id receiver, SEL selector) {
  static struct objc_slot slot = {.method = (IMP)note_selector};
  return &slot;
}

static void a_zombie_hears_of_a_release(void) {
  id object = [Root new];
  object_setClass(object, objc_getClass("Zombie"));
  __objc_msg_forward3 = noting_slot;
  objc_release(object);
  assert_notes("release");
  __objc_msg_forward3 = NULL;
  object_dispose(object);
}

int main(void) {
  objc_autorelease([Wary new]);
  assert_notes("autorelease");
  initialize_autoreleases_into_its_senders_pool();
  @autoreleasepool {
    objc_autorelease([Wary new]);
  }
  assert_notes("");
  blocks_move_under_the_root_and_take_its_methods();
  a_slot_is_the_method_and_holds_until_the_version_moves();
  selectors_carry_their_types();
  a_method_list_ends_with_what_categories_replaced();
  the_class_of_one_object_is_hidden_and_used_again();
  other_memory_takes_a_class_and_nothing_in_front_is_touched();
  a_zombie_hears_of_a_release();
  assert(class_conformsToProtocol([Leaf class], @protocol(Marked)));
  assert_text([@protocol(Marked) ownName], "Marked");

  id place = nil;
  assert(!objc_collectingEnabled() && objc_atomicCompareAndSwapPtr(nil, (id)[Root class], &place));
  assert(!objc_atomicCompareAndSwapPtr(nil, nil, &place) && objc_read_weak(&place) == (id)[Root class]);
  int listed = 0;
  for (void *state = NULL; objc_next_class(&state);) listed++;
  assert(listed == objc_getClassList(NULL, 0));
}
