/* Throwing, and what happens when nothing catches. */
#ifndef OBJC_CORE_OBJC_EXCEPTION_H
#define OBJC_CORE_OBJC_EXCEPTION_H

#include "base.h"

typedef void (*objc_uncaught_exception_handler)(id exception);

/* What @throw calls. */
OBJC_EXPORT void objc_exception_throw(id exception) __attribute__((noreturn));
/* The handler runs just before the process aborts. Returns the previous one. */
OBJC_EXPORT objc_uncaught_exception_handler objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler handler);

#endif
