/* Another name for <objc/blocks_runtime.h>. */
#include "objc/blocks_runtime.h"
