// Typed selectors, encodings and memory, as GCC's <objc/runtime.h> has them.

#include "support.h"

@interface One : Base
@end
@implementation One
- (int)agreed:(char)value { return 0; }
- (int)disputed { return 0; }
@end

@interface Two : Base
@end
@implementation Two
- (int)agreed:(char)value { return 0; }
- (double)disputed { return 0; }
@end

typedef struct { char tag; double value; short parts[3]; } Record;

int main(void) {
  SHOW_TEXT(sel_getTypeEncoding(sel_getTypedSelector("agreed:")));
  SHOW(sel_getTypedSelector("disputed") || sel_getTypedSelector("neverNamed") || sel_getTypedSelector(NULL));
  SHOW_TEXT(sel_getTypeEncoding(sel_registerName("agreed:")));
  unsigned count;
  free(sel_copyTypedSelectorList("disputed", &count));
  SHOW(count);
  SHOW(sel_copyTypedSelectorList("neverNamed", &count) == NULL && count == 0);

  SEL typed = sel_registerTypedName("fresh:", "v24@0:8@16");
  SHOW(typed == sel_registerTypedName("fresh:", "v24@0:8@16") && typed == sel_getTypedSelector("fresh:"));
  SHOW(sel_isEqual(typed, sel_getUid("fresh:")));
  SHOW_TEXT(sel_getTypeEncoding(method_getName(class_getInstanceMethod(objc_getClass("Two"), sel_getUid("disputed")))));

  const char *encodings[] = {@encode(Record), "\"named\"i8", "r^{?=ii}16@0", "(?=cd)", "[3{?=sc}]", "![16,16f]", "jd"};
  for (int i = 0; i < 7; i++) {
    const char *type = objc_skip_type_qualifiers(encodings[i]);
    printf("%s: %d %d '%s'\n", encodings[i], objc_sizeof_type(type), objc_alignof_type(type), objc_skip_typespec(type));
  }
  SHOW_TEXT(objc_skip_offset("16@0"));

  struct objc_struct_layout layout;
  unsigned offset, size, align;
  const char *type;
  objc_layout_structure(@encode(Record), &layout);
  while (objc_layout_structure_next_member(&layout)) {
    objc_layout_structure_get_info(&layout, &offset, NULL, &type);
    printf("%c at %u\n", *type, offset);
  }
  objc_layout_finish_structure(&layout, &size, &align);
  SHOW(size * 100 + align);

  char *memory = objc_realloc(strcpy(objc_malloc(5), "kept"), 4096), *zeros = objc_calloc(8, 8);
  printf("%s %d\n", memory, zeros[63]);
  objc_free(memory);
  objc_free(zeros);
  objc_free(objc_atomic_malloc(1));
}
