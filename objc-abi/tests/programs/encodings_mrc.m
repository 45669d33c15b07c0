// Measuring and walking type encodings.
#include <objc/encoding.h>

#include "support.h"

#define assert_layout(type)                                                                                            \
  assert(objc_sizeof_type(@encode(type)) == sizeof(type) && objc_alignof_type(@encode(type)) == _Alignof(type))

typedef struct {
  signed char letter;
  double real;
  short shorts[3];
} Record;

typedef union {
  char letters[9];
  Record *pointer;
} Choice;

int main(void) {
  assert_layout(char);
  assert_layout(long);
  assert_layout(long double);
  assert_layout(id);
  assert_layout(Record);
  assert_layout(Record[3]);
  assert_layout(Choice);
  assert(objc_promoted_size("c") == sizeof(void *));

  assert_text(objc_skip_type_qualifiers("rn^i"), "^i");
  assert_text(objc_skip_typespec("{P=i[2{Q=d}]}16@0"), "16@0");
  const char *one_type_each[] = {"q8", "@8", "@?8", "@\"Dog\"8", "^i8", "^^v8", "r*8", "Ai8", "jd8", "[2c]8"};
  for (int index = 0; index < 10; index++) assert_text(objc_skip_typespec(one_type_each[index]), "8");
  assert_text(objc_skip_argspec("{P=i[2{Q=d}]}16@0"), "@0");
  assert(objc_get_type_qualifiers("Vv") == _F_ONEWAY && objc_get_type_qualifiers("N^i") == _F_INOUT);

  struct objc_struct_layout layout;
  objc_layout_structure(@encode(Record), &layout);
  unsigned offset, alignment, members = 0;
  const char *type;
  while (objc_layout_structure_next_member(&layout)) {
    objc_layout_structure_get_info(&layout, &offset, &alignment, &type);
    assert(type[0] == "cd["[members]);
    assert(offset == ((size_t[]){0, offsetof(Record, real), offsetof(Record, shorts)})[members++]);
  }
  assert(members == 3);
}
