/* A valid graph of any size, for load tests and benchmarks. Different seeds give different graphs.
 *
 * Tensor 0 is the input and op i writes tensor i + 1, the last of which is the output. Every op
 * reads the tensor before its own, and about half of them also one of the 64 before that. */
#ifndef TESTS_SUPPORT_SAMPLE_GRAPH_H
#define TESTS_SUPPORT_SAMPLE_GRAPH_H

#include "model/graph.h"

tv_graph *sample_graph(tv_arena *arena, size_t op_count, uint64_t seed);

/* The same as an encoded Description. Nothing but the bytes stays in the arena. */
tv_bytes sample_graph_bytes(tv_arena *arena, size_t op_count, uint64_t seed);

#endif
