/* Walking and measuring type encodings. Each function looks at the first type in its string. */
#ifndef OBJC_CORE_ENCODING_H
#define OBJC_CORE_ENCODING_H

#include "runtime.h"

/* What follows the qualifiers; the whole type; the type and its offset. */
OBJC_EXPORT const char *objc_skip_type_qualifiers(const char *type);
OBJC_EXPORT const char *objc_skip_typespec(const char *type);
OBJC_EXPORT const char *objc_skip_argspec(const char *type);

OBJC_EXPORT size_t objc_sizeof_type(const char *type);
OBJC_EXPORT size_t objc_alignof_type(const char *type);
/* The size, rounded up to the type's alignment or to a whole word. */
OBJC_EXPORT size_t objc_aligned_size(const char *type);
OBJC_EXPORT size_t objc_promoted_size(const char *type);

/* The type's qualifiers, as these flags. */
OBJC_EXPORT unsigned objc_get_type_qualifiers(const char *type);
#define _F_CONST 0x01
#define _F_IN 0x01
#define _F_OUT 0x02
#define _F_INOUT 0x03
#define _F_BYCOPY 0x04
#define _F_BYREF 0x08
#define _F_ONEWAY 0x10
#define _F_GCINVISIBLE 0x20

/* A cursor over a struct's members: start it, then read one member after each step that returns YES. */
struct objc_struct_layout {
  const char *original_type;
  const char *type;
  const char *prev_type;
  unsigned int record_size;
  unsigned int record_align;
};
OBJC_EXPORT void objc_layout_structure(const char *type, struct objc_struct_layout *layout);
OBJC_EXPORT BOOL objc_layout_structure_next_member(struct objc_struct_layout *layout);
OBJC_EXPORT void objc_layout_structure_get_info(struct objc_struct_layout *layout, unsigned int *offset,
                                                unsigned int *alignment, const char **type);

#endif
