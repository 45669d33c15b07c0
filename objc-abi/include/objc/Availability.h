/* Another name for <objc/base.h>. */
#include "base.h"
