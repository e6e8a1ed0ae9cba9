#include "support/sample_graph.h"

#include "support/random.h"
#include "wire/wire.h"

enum {
    REACH = 64
};

static tv_op_spec op_specs[] = {
    {.type = "EXP"}, {.type = "SQRT"}, {.type = "ADD"}, {.type = "MUL"}};
static tv_dim tile[] = {{64}, {128}};
static tv_tensor_spec tensor_specs[] = {{.dtype = TV_FP32, .shape = {tile, TV_COUNT(tile)}}};

static tv_strings numbered(tv_arena *arena, const char *prefix, size_t count) {
    tv_strings ids = {TV_NEW(arena, const char *, count), count};
    for (size_t i = 0; i < count; i++)
        ids.at[i] = tv_format(arena, "%s%zu", prefix, i);
    return ids;
}

static tv_column column(tv_arena *arena, size_t count) {
    return (tv_column){TV_NEW(arena, uint32_t, count), count};
}

static tv_refs only(tv_arena *arena, tv_ref tensor) {
    return (tv_refs){tv_copy(arena, &tensor, 1, sizeof tensor), 1};
}

tv_graph *sample_graph(tv_arena *arena, size_t op_count, uint64_t seed) {
    tv_graph *graph = TV_NEW(arena, tv_graph, 1);
    *graph = (tv_graph){.inputs = only(arena, 0),
                        .outputs = only(arena, (tv_ref)op_count),
                        .tensor_ids = numbered(arena, "t", op_count + 1),
                        .tensor_spec = column(arena, op_count + 1),
                        .tensor_specs = {tensor_specs, TV_COUNT(tensor_specs)},
                        .op_ids = numbered(arena, "op", op_count),
                        .op_spec = column(arena, op_count),
                        .op_input_end = column(arena, op_count),
                        .op_inputs = {TV_NEW(arena, tv_ref, 2 * op_count), 0},
                        .op_output_end = column(arena, op_count),
                        .op_outputs = {TV_NEW(arena, tv_ref, op_count), op_count},
                        .op_specs = {op_specs, TV_COUNT(op_specs)}};
    /* So that even the smallest graphs differ. */
    graph->tensor_ids.at[0] = tv_format(arena, "seed%llu", (unsigned long long)seed);
    for (tv_ref op = 0; (size_t)op < op_count; op++) {
        uint32_t spec = (uint32_t)random_between(&seed, 0, 3);
        graph->op_spec.at[op] = spec;
        graph->op_inputs.at[graph->op_inputs.count++] = op;
        if (spec >= 2)
            graph->op_inputs.at[graph->op_inputs.count++] =
                (tv_ref)random_between(&seed, op > REACH ? op - REACH : 0, op);
        graph->op_input_end.at[op] = (uint32_t)graph->op_inputs.count;
        graph->op_outputs.at[op] = op + 1;
        graph->op_output_end.at[op] = (uint32_t)op + 1;
    }
    return graph;
}

tv_bytes sample_graph_bytes(tv_arena *arena, size_t op_count, uint64_t seed) {
    tv_arena *scratch = tv_arena_scratch(arena);
    tv_description description = {.kind = TV_KIND_GRAPH,
                                  .graph = sample_graph(scratch, op_count, seed)};
    tv_buffer encoded = {.arena = arena};
    tv_encode_description(&encoded, &description);
    tv_arena_free(scratch);
    return tv_buffer_bytes(&encoded);
}
