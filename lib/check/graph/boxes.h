/* Finds two boxes that intersect, among very many. */
#ifndef TV_CHECK_GRAPH_BOXES_H
#define TV_CHECK_GRAPH_BOXES_H

#include "check/report.h"

/* Integers of equal rank. A box is unbounded on the axes that it lacks. */
typedef struct tv_box {
    tv_dims offset;
    tv_dims shape;
    uint32_t owner;
} tv_box;

typedef struct tv_box_search {
    const tv_context *context;
    tv_arena *scratch;
    /* Pairs that may still be compared. Each box adds to it, and only boxes that no plane separates
     * draw on it. */
    uint64_t *allowance;
    /* The answer: both NULL if all are disjoint, or if the allowance ran out. */
    const tv_box *first;
    const tv_box *second;
} tv_box_search;

/* An allowance to start with: enough for every pair of several thousand boxes. */
#define TV_BOX_ALLOWANCE (UINT64_C(1) << 26)
#define TV_PAIRS_PER_BOX 512

/* False if the allowance ran out. */
bool tv_find_intersection(tv_box_search *search, const tv_box *boxes, size_t box_count);

#endif
