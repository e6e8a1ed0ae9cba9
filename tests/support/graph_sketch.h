/* Builds small or huge graphs for tests of the graph rules, with tensors known by number. */
#ifndef TESTS_SUPPORT_GRAPH_SKETCH_H
#define TESTS_SUPPORT_GRAPH_SKETCH_H

#include "model/description.h"
#include "wire/graph_builder.h"

typedef struct sketch {
    tv_arena *arena;
    tv_graph_builder *builder;
    tv_graph graph; /* set its stage, checks and so on directly */
    tv_options options;
    uint32_t tensor_count;
    uint32_t op_count;
} sketch;

#define TENSORS(...)                                                                               \
    ((tv_column){(uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_TENSORS ((tv_column){0})
#define SELECTORS(...)                                                                             \
    ((tv_strings){(const char *[]){__VA_ARGS__},                                                   \
                  sizeof((const char *[]){__VA_ARGS__}) / sizeof(const char *)})

/* It starts with two tensors: 0 is its input, and 1 its output. */
sketch *sketch_new(tv_arena *arena);
/* Returns its number. The dtype defaults to fp32. */
uint32_t sketch_tensor(sketch *s, tv_tensor_spec spec);
void sketch_op(sketch *s, tv_op_spec spec, int64_t subgraph, tv_column inputs, tv_column outputs);
/* Encodes, decodes and checks it. */
const tensorvet_result *sketch_check(sketch *s);

/* How often the rule failed at that severity. */
uint64_t failures_of(const tensorvet_result *result, const char *rule, tensorvet_severity severity);

#endif
