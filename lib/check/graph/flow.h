/* Finds cycles among *members* (ops, or subgraphs) that are joined through tensors. Edges go from a
 * member to a tensor and from a tensor to a member, so that a tensor with many writers and many
 * readers costs their sum, not their product. */
#ifndef TV_CHECK_GRAPH_FLOW_H
#define TV_CHECK_GRAPH_FLOW_H

#include "check/report.h"

typedef struct tv_flow {
    uint32_t member_count;
    uint32_t tensor_count;
    tv_column (*written_by)(void *owner, uint32_t member);
    tv_column (*readers_of)(void *owner, uint32_t tensor);
    /* members.at[i] writes tensors.at[i], which the next member reads; after the last comes the
     * first. The lists last until the call returns. */
    void (*on_cycle)(void *owner, tv_column members, tv_column tensors);
    void *owner;
} tv_flow;

/* For each largest group of two or more members that all reach each other, gives a shortest cycle
 * through the first of them. A member that reads what it writes is no cycle by itself. */
void tv_find_cycles(const tv_context *context, tv_arena *scratch, const tv_flow *flow);

#endif
