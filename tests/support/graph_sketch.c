#include "support/graph_sketch.h"

#include "check/families.h"
#include "wire/wire.h"

sketch *sketch_new(tv_arena *arena) {
    sketch *s = TV_NEW(arena, sketch, 1);
    *s = (sketch){.arena = arena, .builder = tv_graph_builder_new(arena)};
    sketch_tensor(s, (tv_tensor_spec){0});
    sketch_tensor(s, (tv_tensor_spec){0});
    tv_graph_add_input(s->builder, "t0");
    tv_graph_add_output(s->builder, "t1");
    return s;
}

uint32_t sketch_tensor(sketch *s, tv_tensor_spec spec) {
    spec.dtype = spec.dtype ? spec.dtype : TV_FP32;
    tv_tensor_row row = {.id = tv_format(s->arena, "t%u", s->tensor_count), .spec = spec};
    tv_graph_add_tensor(s->builder, &row);
    return s->tensor_count++;
}

static tv_strings ids_of(tv_arena *arena, tv_column tensors) {
    tv_strings ids = {TV_NEW(arena, const char *, tensors.count), tensors.count};
    for (size_t i = 0; i < tensors.count; i++)
        ids.at[i] = tv_format(arena, "t%u", tensors.at[i]);
    return ids;
}

void sketch_op(sketch *s, tv_op_spec spec, int64_t subgraph, tv_column inputs, tv_column outputs) {
    tv_op_row row = {.id = tv_format(s->arena, "o%u", s->op_count++),
                     .spec = spec,
                     .inputs = ids_of(s->arena, inputs),
                     .outputs = ids_of(s->arena, outputs),
                     .subgraph = subgraph};
    tv_graph_add_op(s->builder, &row);
}

const tensorvet_result *sketch_check(sketch *s) {
    s->graph.has_checks = s->graph.checks.count;
    tv_graph_finish(s->builder, s->arena, &s->graph);
    tv_buffer encoded = {.arena = s->arena};
    tv_encode_description(
        &encoded,
        &(tv_description){.kind = TV_KIND_GRAPH, .graph = &s->graph, .options = s->options});
    tv_context context = {.arena = s->arena,
                          .description =
                              tv_decode_description(s->arena, tv_buffer_bytes(&encoded))};
    tv_check_graph(&context);
    return tv_conclude(&context);
}

uint64_t failures_of(const tensorvet_result *result, const char *rule,
                     tensorvet_severity severity) {
    for (size_t i = 0; i < result->tally_count; i++)
        if (tv_equal(result->tallies[i]->rule, rule) && result->tallies[i]->severity == severity)
            return result->tallies[i]->count;
    return 0;
}
