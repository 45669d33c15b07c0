/* The root class of GCC's runtime, which Protocol is declared under. It cannot be messaged or subclassed. */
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
