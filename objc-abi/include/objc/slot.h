/* GNUstep's view of a method, as a slot. */
#ifndef OBJC_CORE_SLOT_H
#define OBJC_CORE_SLOT_H

#include "base.h"

struct objc_slot2 {
  IMP method;
};

/* The older form. */
struct objc_slot {
  Class owner;
  Class cachedFor;
  const char *types;
  int version;
  IMP method;
  SEL selector;
};

/* Goes up whenever a method is added or changed. A slot may be kept for as long as this equals its version. */
#if defined(__clang__) || (!defined(__cplusplus) && __STDC_VERSION__ >= 201112L)
__extension__ OBJC_EXPORT _Atomic(uint64_t) objc_method_cache_version;
#else
OBJC_EXPORT volatile uint64_t objc_method_cache_version;
#endif

/* The Method itself, or NULL if the class has none. `version` may be NULL. */
OBJC_EXPORT struct objc_slot2 *objc_get_slot2(Class cls, SEL selector, uint64_t *version);
/* What a send would call; never NULL. A version of 0 means "do not keep this slot". */
OBJC_EXPORT struct objc_slot2 *objc_slot_lookup_version(__unsafe_unretained id *receiver, SEL selector,
                                                        uint64_t *version);
/* This one lasts until the thread asks for another. */
OBJC_EXPORT struct objc_slot *objc_get_slot(Class cls, SEL selector);

/* What sends compile to under -fobjc-legacy-dispatch. Only the slot's method is of use; it is never NULL. */
struct objc_super;
OBJC_EXPORT struct objc_slot *objc_msg_lookup_sender(__unsafe_unretained id *receiver, SEL selector, id sender);
OBJC_EXPORT struct objc_slot *objc_slot_lookup_super(struct objc_super *target, SEL selector);

#endif
