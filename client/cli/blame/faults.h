/* Finds where each fault of a history starts.
 *
 * A fault is the failure of one rule in one function. Passes renumber ops, and partitioning moves
 * them into new graphs, so a rule that goes on failing is taken to be the same fault. It is another
 * if the rule held in between, if it starts to fail in another graph that was there already, or if
 * an error turns up at new ops and tensors while all the old ones stay. */
#ifndef TV_CLI_BLAME_FAULTS_H
#define TV_CLI_BLAME_FAULTS_H

#include "cli/blame/history.h"

typedef enum origin {
    ORIGIN_PASS,
    ORIGIN_FRONT_END,
    ORIGIN_BETWEEN, /* the dumps leave several passes, or none, to choose from */
    ORIGIN_UNKNOWN  /* it shows only in a file that has no place among the passes */
} origin;

typedef struct fault {
    const char *function;
    sighting seen;  /* the first report */
    uint64_t count; /* of such reports at that step */
    origin origin;
    const char *pass; /* with ORIGIN_PASS */
    /* The rule asks that pass to remove what was there before it. */
    bool was_left;
    const step *before; /* the latest step without it, or that before the pass; may be NULL */
    const snapshot *old_graph; /* there; NULL if the graph is new */
    const snapshot *new_graph; /* the earliest that has it */
} fault;

typedef TV_VECTOR(fault) faults;

/* By function, and in each by time. */
faults find_faults(const history *past);

#endif
