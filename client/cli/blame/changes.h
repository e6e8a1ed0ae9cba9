/* What became of a graph between two dumps, near a fault. Ops and tensors are matched by id. */
#ifndef TV_CLI_BLAME_CHANGES_H
#define TV_CLI_BLAME_CHANGES_H

#include "cli/blame/faults.h"

typedef struct change {
    const char *action; /* "added", "removed" or "changed" */
    const char *kind;   /* "op", "tensor" or "function" */
    const char *id;
    const char *detail; /* what it is, or each field's old and new value */
} change;

typedef struct changes {
    TV_VECTOR(change) nearest; /* those at the fault itself first */
    size_t more_near;
    /* In the whole graph. */
    size_t ops_added;
    size_t ops_removed;
} changes;

typedef struct change_finder change_finder;

change_finder *change_finder_new(tv_arena *arena, const check_options *options);

/* Reads the fault's two dumps again. NULL if it has no two, or they can no longer be read. The
 * answer lasts until the next call. */
const changes *find_changes(change_finder *finder, const fault *found);

#endif
