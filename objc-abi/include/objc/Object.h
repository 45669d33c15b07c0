/* The root class of GCC's runtime, which Protocol is declared under. Only code compiled for that runtime can use it. */
#ifndef OBJC_CORE_OBJECT_H
#define OBJC_CORE_OBJECT_H

#include "runtime.h"

#ifdef __OBJC__
OBJC_ROOT_CLASS
@interface Object {
  Class isa;
}
@end
#endif

#endif
