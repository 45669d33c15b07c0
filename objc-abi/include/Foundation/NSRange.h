/* A run of indexes. */
#ifndef OBJC_CORE_FOUNDATION_NSRANGE_H
#define OBJC_CORE_FOUNDATION_NSRANGE_H

#include "NSObjCRuntime.h"

typedef struct _NSRange {
  NSUInteger location;
  NSUInteger length;
} NSRange;

NS_INLINE NSRange NSMakeRange(NSUInteger location, NSUInteger length) {
  NSRange range = {location, length};
  return range;
}

#endif
