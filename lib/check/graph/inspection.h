/* What a graph rule can ask about its graph. Each index is built when a rule first needs it, in
 * time linear in the graph, and every question then takes constant time, amortised.
 *
 * An op *writes* its outputs and *reads* its inputs. The writers and the readers of a tensor are
 * sets, in the order of the ops. Apart from graph.ref.*, rules see only graphs whose operands are
 * all good references; the function's own inputs and outputs may still be bad. */
#ifndef TV_CHECK_GRAPH_INSPECTION_H
#define TV_CHECK_GRAPH_INSPECTION_H

#include "check/graph/op_types.h"
#include "check/report.h"
#include "core/interner.h"

typedef enum tv_side {
    TV_WRITERS,
    TV_READERS
} tv_side;

/* What a tensor is to its function. */
enum {
    TV_WRITTEN = 1 << TV_WRITERS,
    TV_READ = 1 << TV_READERS,
    TV_INPUT = 4,
    TV_OUTPUT = 8,
    TV_INPUT_BACKED = 16, /* it is an input, or shares an input's buffer */
    TV_OUTPUT_BACKED = 32,
    TV_OPERAND = TV_WRITTEN | TV_READ,
    TV_IN_USE = TV_OPERAND | TV_INPUT | TV_OUTPUT
};

/* Those of a tensor's writers or readers that a query matches. */
typedef struct tv_match {
    uint32_t count;
    uint32_t first; /* TV_NONE if there is none */
} tv_match;

/* The distinct subgraph ids, negative ones too, numbered from 0 in order of first use. */
typedef struct tv_partition {
    uint32_t *of_op;
    TV_VECTOR(int64_t) ids;
} tv_partition;

typedef struct tv_inspection {
    tv_context *context;
    const tv_graph *graph;
    uint32_t op_count;
    uint32_t tensor_count;
    tv_target target;

    /* The rule that is running. */
    const tv_rule *rule;
    tv_level level;
    bool has_failed;
    tv_arena *scratch; /* emptied after each rule */

    tv_arena *indexes; /* holds all that follows */
    uint8_t *roles;
    tv_op_types *types_of_spec;
    struct tv_adjacency *adjacency[2];
    tv_interner queries;
    TV_VECTOR(tv_match) answers;
    tv_partition partition;
    bool *boundaries;
    uint64_t box_allowance; /* see boxes.h */
} tv_inspection;

tv_inspection *tv_inspect(tv_context *context);

void tv_index_types(tv_inspection *in);
const tv_partition *tv_partition_of(tv_inspection *in);
tv_column tv_ops_at(tv_inspection *in, tv_side side, uint32_t tensor);
tv_match tv_match_at(tv_inspection *in, tv_side side, uint32_t tensor, tv_op_types types);

static inline tv_match writers(tv_inspection *in, uint32_t tensor, tv_op_types types) {
    return tv_match_at(in, TV_WRITERS, tensor, types);
}

static inline tv_match readers(tv_inspection *in, uint32_t tensor, tv_op_types types) {
    return tv_match_at(in, TV_READERS, tensor, types);
}

static inline bool has_role(const tv_inspection *in, uint32_t tensor, unsigned roles) {
    return in->roles[tensor] & roles;
}

static inline tv_op_types types_of(tv_inspection *in, uint32_t op) {
    if (!in->types_of_spec)
        tv_index_types(in);
    return in->types_of_spec[in->graph->op_spec.at[op]];
}

static inline bool is_of_type(tv_inspection *in, uint32_t op, tv_op_types types) {
    return !(types_of(in, op) & types) == !!(types & TV_OTHER_THAN);
}

/* A negative reference, as a position, lies beyond every graph's end. */
static inline tv_column as_positions(tv_refs refs) {
    return (tv_column){(uint32_t *)refs.at, refs.at ? refs.count : 0};
}

static inline tv_column inputs_of(const tv_inspection *in, uint32_t op) {
    return as_positions(tv_op_inputs(in->graph, op));
}

static inline tv_column outputs_of(const tv_inspection *in, uint32_t op) {
    return as_positions(tv_op_outputs(in->graph, op));
}

/* The tensors of which the op is a writer, or a reader. */
static inline tv_column operands_of(const tv_inspection *in, tv_side side, uint32_t op) {
    return side == TV_WRITERS ? outputs_of(in, op) : inputs_of(in, op);
}

/* "The input" and "the output" of an op are its first. Each is false if there is none. */
static inline bool the_input(const tv_inspection *in, uint32_t op, uint32_t *tensor) {
    tv_column inputs = inputs_of(in, op);
    *tensor = inputs.count ? inputs.at[0] : TV_NONE;
    return inputs.count;
}

static inline bool the_output(const tv_inspection *in, uint32_t op, uint32_t *tensor) {
    tv_column outputs = outputs_of(in, op);
    *tensor = outputs.count ? outputs.at[0] : TV_NONE;
    return outputs.count;
}

static inline bool both_ends(const tv_inspection *in, uint32_t op, uint32_t *input,
                             uint32_t *output) {
    return the_input(in, op, input) && the_output(in, op, output);
}

/* The first of the tensors that has one of the roles, or TV_NONE. */
static inline uint32_t first_with_role(const tv_inspection *in, tv_column tensors, unsigned roles) {
    for (size_t i = 0; i < tensors.count; i++)
        if (has_role(in, tensors.at[i], roles))
            return tensors.at[i];
    return TV_NONE;
}

static inline const tv_tensor_spec *spec_of(const tv_inspection *in, uint32_t tensor) {
    return tv_tensor_at(in->graph, tensor);
}

static inline tv_dims shape_of(const tv_inspection *in, uint32_t tensor) {
    return spec_of(in, tensor)->shape;
}

static inline tv_memory memory_of(const tv_inspection *in, uint32_t tensor) {
    return spec_of(in, tensor)->memory;
}

static inline bool is_in_ddr(const tv_inspection *in, uint32_t tensor) {
    return memory_of(in, tensor) == TV_MEMORY_DEVICE_DDR;
}

static inline bool is_on_chip(const tv_inspection *in, uint32_t tensor) {
    return memory_of(in, tensor) >= TV_MEMORY_UB && memory_of(in, tensor) <= TV_MEMORY_L3;
}

static inline int64_t subgraph_of(const tv_inspection *in, uint32_t op) {
    return tv_op_subgraph(in->graph, op);
}

/* The op's typed attribute, or NULL if it has none of that kind that could be read. */
static inline const tv_transfer *transfer_of(const tv_inspection *in, uint32_t op,
                                             tv_transfer_kind kind) {
    const tv_op_spec *spec = tv_op_at(in->graph, op);
    return spec->transfer_kind == kind && !spec->transfer->unreadable ? spec->transfer : NULL;
}

/* Whether the op's attribute is present but unknown. The running rule then counts as not checked,
 * and must say nothing that depends on the attribute. */
bool tv_skips_unreadable(tv_inspection *in, uint32_t op);

/* NULL if the op has none of that name. */
const tv_attr *tv_free_attribute(const tv_inspection *in, uint32_t op, const char *name);
/* Whether a free attribute is there and is true or, with `wanted` false, is there and is false. */
bool tv_has_flag(const tv_inspection *in, uint32_t op, const char *name, bool wanted);

/* The plain product of integer extents, -1 included. False if it overflows. */
bool tv_element_count(tv_dims shape, int64_t *count);
bool tv_has_negative(tv_dims dims);
bool tv_has_expression(tv_dims dims);

#endif
