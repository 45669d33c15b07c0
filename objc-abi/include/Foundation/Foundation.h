/* The whole of this small Foundation. */
#ifndef OBJC_CORE_FOUNDATION_FOUNDATION_H
#define OBJC_CORE_FOUNDATION_FOUNDATION_H

/* Programs expect Foundation to bring these. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../Block.h"
#include "NSObjCRuntime.h"
#include "NSRange.h"

#ifdef __OBJC__
#include "NSArray.h"
#include "NSAutoreleasePool.h"
#include "NSDictionary.h"
#include "NSEnumerator.h"
#include "NSError.h"
#include "NSException.h"
#include "NSIndexSet.h"
#include "NSInvocation.h"
#include "NSKeyValueCoding.h"
#include "NSKeyValueObserving.h"
#include "NSMethodSignature.h"
#include "NSNull.h"
#include "NSObject.h"
#include "NSProxy.h"
#include "NSSet.h"
#include "NSString.h"
#include "NSValue.h"
#endif

#endif
