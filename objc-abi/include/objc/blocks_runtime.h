/* Copying and releasing blocks. */
#ifndef OBJC_CORE_BLOCKS_RUNTIME_H
#define OBJC_CORE_BLOCKS_RUNTIME_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Moves a stack block to the heap, or retains one that is there already. */
void *_Block_copy(const void *block);
void _Block_release(const void *block);

/* The block's type encoding, or NULL if the compiler recorded none. */
bool _Block_has_signature(void *block);
const char *_Block_signature(void *block);
const char *block_getType_np(const void *block);

#ifdef __cplusplus
}
#endif

/* Variadic, because a block literal can contain commas. */
#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))
#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))

#endif
