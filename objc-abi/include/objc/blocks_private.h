/* A block in memory, and what a weak reference to one needs. */
#ifndef OBJC_CORE_BLOCKS_PRIVATE_H
#define OBJC_CORE_BLOCKS_PRIVATE_H

#include "base.h"
#include "blocks_runtime.h"

/* The helpers and the encoding are there only if the block's flags say so. */
struct Block_descriptor {
  unsigned long reserved;
  unsigned long size;
  void (*copy_helper)(void *to, void *from);
  void (*dispose_helper)(void *block);
  const char *encoding;
};

/* The captures follow. */
struct Block_layout {
  void *isa;
  int flags;
  int reserved;
  void (*invoke)(void *, ...);
  struct Block_descriptor *descriptor;
};

OBJC_EXPORT bool _Block_isDeallocating(const void *block);
/* Retains the block unless it is being deallocated. */
OBJC_EXPORT bool _Block_tryRetain(const void *block);

#endif
