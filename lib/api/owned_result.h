/* Results that own their memory, as both public libraries hand them out. This needs libc and
 * tv_base alone. */
#ifndef TV_API_OWNED_RESULT_H
#define TV_API_OWNED_RESULT_H

#include "core/text.h"

/* From an encoded Result. NULL on an error. */
tensorvet_result *tv_owned_result(tv_bytes encoded, tv_error *error);

/* Never NULL: without memory for it, a constant result says so instead. */
tensorvet_result *tv_owned_error(const tv_error *error) __attribute__((returns_nonnull));

/* The error of a handle that is NULL because it could not be allocated. */
extern const tv_error tv_no_memory;

/* An arena for one of the many small objects that a caller may hold at once. */
tv_arena tv_small_arena(size_t block_size);

#endif
