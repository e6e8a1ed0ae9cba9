/* Which access an op of a graph makes. */
#ifndef TV_CHECK_ACCESS_TRANSFERS_H
#define TV_CHECK_ACCESS_TRANSFERS_H

#include "model/graph.h"

/* Whether the op moves a box whose extents are not in the buffer's own axes. */
bool tv_changes_layout(const tv_op_spec *op);

/* The access of a view, an assemble or a copy, with an offset, a valid_shape and a raw_shape. False
 * if the extent is not known. The tensors are the op's first input and output, or NULL. */
bool tv_transfer_access(tv_arena *arena, const tv_op_spec *op, const tv_tensor_spec *input,
                        const tv_tensor_spec *output, tv_access *access);

/* Whether the expression names a value that only the caller of a leaf function knows. */
bool tv_names_parameter(const char *expression);

#endif
