/* NSObject, with the functions and macros of Foundation. */
#include "NSObjCRuntime.h"
