/* Another name for <objc/blocks_private.h>. */
#include "objc/blocks_private.h"
