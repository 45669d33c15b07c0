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

#endif
