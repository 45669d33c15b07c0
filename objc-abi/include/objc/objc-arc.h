/* Reference counts, autorelease pools and weak references: the calls that ARC emits. All accept nil. */
#ifndef OBJC_CORE_OBJC_ARC_H
#define OBJC_CORE_OBJC_ARC_H

#include "runtime.h"

/* ---- Strong references ---- */

/* For a block on the stack, the result is a copy. */
OBJC_EXPORT id objc_retain(id object);
OBJC_EXPORT void objc_release(id object);
OBJC_EXPORT id objc_retainBlock(id block);
/* Retains the value, stores it, releases what was there, and returns the value. */
OBJC_EXPORT id objc_storeStrong(id *location, id value);

/* The runtime's own count, for a root class to build -retain, -release and -retainCount on. */
OBJC_EXPORT id objc_retain_fast_np(id object);
OBJC_EXPORT void objc_release_fast_np(id object);
/* Sends no -dealloc, but returns YES when it is due. */
OBJC_EXPORT BOOL objc_release_fast_no_destroy_np(id object);
OBJC_EXPORT size_t object_getRetainCount_np(id object);

/* ---- Autorelease pools ---- */

OBJC_EXPORT void *objc_autoreleasePoolPush(void);
/* Also pops any pool pushed since. */
OBJC_EXPORT void objc_autoreleasePoolPop(void *pool);
OBJC_EXPORT id objc_autorelease(id object);
OBJC_EXPORT id objc_retainAutorelease(id object);

/* A result that its caller retains at once may skip the pool. */
OBJC_EXPORT id objc_autoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id object);
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id object);

/* How many releases this thread's pools hold, in all and for one object. */
OBJC_EXPORT unsigned long objc_arc_autorelease_count_np(void);
OBJC_EXPORT unsigned long objc_arc_autorelease_count_for_object_np(id object);

/* ---- Weak references ---- */

/* Touch a weak location through these functions only: it need not hold the object's address. */
OBJC_EXPORT id objc_initWeak(id *location, id value);
OBJC_EXPORT id objc_storeWeak(id *location, id value);
OBJC_EXPORT id objc_loadWeak(id *location);
OBJC_EXPORT id objc_loadWeakRetained(id *location);
/* `to` must not be initialised yet. */
OBJC_EXPORT void objc_copyWeak(id *to, id *from);
OBJC_EXPORT void objc_moveWeak(id *to, id *from);
OBJC_EXPORT void objc_destroyWeak(id *location);

/* Clears the weak references to an object. A class that counts its own references calls this before -dealloc. */
OBJC_EXPORT BOOL objc_delete_weak_refs(id object);

#endif
