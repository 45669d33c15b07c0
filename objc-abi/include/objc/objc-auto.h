/* The interface of a garbage collector, for code that still calls it. There is none. */
#ifndef OBJC_CORE_OBJC_AUTO_H
#define OBJC_CORE_OBJC_AUTO_H

#include "base.h"

enum {
  OBJC_RATIO_COLLECTION = 0,
  OBJC_GENERATIONAL_COLLECTION = 1,
  OBJC_FULL_COLLECTION = 2,
  OBJC_EXHAUSTIVE_COLLECTION = 3,
  OBJC_COLLECT_IF_NEEDED = 8,
  OBJC_WAIT_UNTIL_DONE = 16,
  OBJC_CLEAR_RESIDENT_STACK = 1
};

/* These answer NO. */
OBJC_EXPORT BOOL objc_collectingEnabled(void);
OBJC_EXPORT BOOL objc_collecting_enabled(void);
OBJC_EXPORT BOOL objc_is_finalized(void *object);

/* These do nothing. */
OBJC_EXPORT void objc_collect(unsigned long options);
OBJC_EXPORT void objc_clear_stack(unsigned long options);
OBJC_EXPORT void objc_finalizeOnMainThread(Class cls);
OBJC_EXPORT void objc_startCollectorThread(void);
OBJC_EXPORT void objc_registerThreadWithCollector(void);
OBJC_EXPORT void objc_unregisterThreadWithCollector(void);
OBJC_EXPORT void objc_assertRegisteredThreadWithCollector(void);

/* These load, store and swap plainly, and retain nothing. clang has its own idea of the first four. */
#pragma GCC diagnostic push
#ifdef __clang__
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#endif
OBJC_EXPORT id objc_read_weak(id *location);
OBJC_EXPORT id objc_assign_weak(id value, id *location);
OBJC_EXPORT id objc_assign_global(id value, id *location);
OBJC_EXPORT id objc_assign_strongCast(id value, id *location);
#pragma GCC diagnostic pop
OBJC_EXPORT id objc_assign_ivar(id value, id object, ptrdiff_t offset);
OBJC_EXPORT void *objc_memmove_collectable(void *to, const void *from, size_t size);
OBJC_EXPORT BOOL objc_atomicCompareAndSwapPtr(id old, id value, volatile id *location);
OBJC_EXPORT BOOL objc_atomicCompareAndSwapPtrBarrier(id old, id value, volatile id *location);
OBJC_EXPORT BOOL objc_atomicCompareAndSwapGlobal(id old, id value, volatile id *location);
OBJC_EXPORT BOOL objc_atomicCompareAndSwapGlobalBarrier(id old, id value, volatile id *location);
OBJC_EXPORT BOOL objc_atomicCompareAndSwapInstanceVariable(id old, id value, volatile id *location);
OBJC_EXPORT BOOL objc_atomicCompareAndSwapInstanceVariableBarrier(id old, id value, volatile id *location);

#endif
