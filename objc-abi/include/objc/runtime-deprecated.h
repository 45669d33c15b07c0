/* Names from GCC's first runtime. */
#ifndef OBJC_CORE_RUNTIME_DEPRECATED_H
#define OBJC_CORE_RUNTIME_DEPRECATED_H

#include "base.h"

/* objc_lookUpClass, objc_getClass and objc_getMetaClass. */
OBJC_EXPORT id objc_lookup_class(const char *name);
OBJC_EXPORT id objc_get_class(const char *name);
OBJC_EXPORT id objc_get_meta_class(const char *name);
/* Each class in turn, and then Nil. `*state` starts as NULL. */
OBJC_EXPORT Class objc_next_class(void **state);
/* method_getNumberOfArguments. */
OBJC_EXPORT unsigned method_get_number_of_arguments(Method method);
/* Aborts. */
OBJC_EXPORT Class class_pose_as(Class impostor, Class superclass);

#endif
