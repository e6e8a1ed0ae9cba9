/* The workers that check descriptions. Each kind of work has workers of its own, so that huge
 * graphs and hard proofs delay only their like. A check keeps its workbench from its first step to
 * its last, which bounds the working memory by the number of workers. */
#ifndef TV_SERVER_LANES_H
#define TV_SERVER_LANES_H

#include "server/list.h"
#include "server/worker.h"
#include "store/store.h"

typedef enum lane_kind {
    LANE_ORDINARY,
    LANE_PROOF,
    LANE_LARGE,
    LANE_COUNT
} lane_kind;

typedef struct workbench {
    worker worker;
    tv_arena arena;
    const tv_store *store;
    tv_store_reader *reader; /* opened when it is first needed */
    struct lane *lane;
    list in_lane;
} workbench;

/* A place in a lane's queue. */
typedef struct ticket {
    list in_lane;
    void (*admit)(struct ticket *, workbench *);
} ticket;

typedef struct lane {
    workbench *benches;
    size_t width;
    list idle;
    list queue;
    size_t busy_count;
    size_t queued_count;
} lane;

const char *lane_name(lane_kind kind);

bool lane_start(lane *self, lane_kind kind, size_t width, uv_loop_t *loop, const tv_store *store,
                tv_error *error);
/* Stop it when it is idle, and free it after the loop has ended. */
void lane_stop(lane *self);
void lane_free(lane *self);

/* Admits the ticket when a workbench is free, which may be at once. */
void lane_enter(lane *self, ticket *entrant);
/* Clears the workbench's arena, and passes it on. */
void lane_leave(workbench *bench);

#endif
