/* The recursive lock per object that @synchronized takes. */
#ifndef OBJC_CORE_OBJC_SYNC_H
#define OBJC_CORE_OBJC_SYNC_H

#include "base.h"

enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };

/* With nil, both succeed and do nothing. */
OBJC_EXPORT int objc_sync_enter(id object);
OBJC_EXPORT int objc_sync_exit(id object);

#endif
