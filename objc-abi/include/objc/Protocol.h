/* The class of protocols, so that a category can extend it. */
#ifndef OBJC_CORE_PROTOCOL_H
#define OBJC_CORE_PROTOCOL_H

#include "Object.h"

#ifdef __OBJC__
@interface Protocol : Object
@end
#endif

#endif
