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

/* NULL if the class has no such method. `version`, unless NULL, is set to 0, which means "do not cache this slot". */
OBJC_EXPORT struct objc_slot2 *objc_get_slot2(Class cls, SEL selector, uint64_t *version);
OBJC_EXPORT struct objc_slot *objc_get_slot(Class cls, SEL selector);

/* What sends compile to under -fobjc-legacy-dispatch. Only the slot's method is of use; it is never NULL. */
struct objc_super;
OBJC_EXPORT struct objc_slot *objc_msg_lookup_sender(__unsafe_unretained id *receiver, SEL selector, id sender);
OBJC_EXPORT struct objc_slot *objc_slot_lookup_super(struct objc_super *target, SEL selector);

#endif
