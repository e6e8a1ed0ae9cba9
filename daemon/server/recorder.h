/* Writes the audit record. One thread owns the database, and commits in one group whatever came in
 * while it was busy with the group before.
 *
 * A first use, with its verdict if that is new, is committed before its reply. Repeats are counted
 * in memory and follow within a second. While the database fails, replies go out at once as not
 * recorded, and their uses are kept, up to a limit, and tried again. */
#ifndef TV_SERVER_RECORDER_H
#define TV_SERVER_RECORDER_H

#include "server/entries.h"
#include "server/worker.h"

enum {
    MAX_GROUP = 1024
};

typedef enum record_outcome {
    RECORDED_AS_MISS, /* the verdict was new to the database */
    RECORDED_AS_HIT,
    NOT_RECORDED,
    VERDICT_WAS_PRUNED /* and has left the cache: start over */
} record_outcome;

typedef struct waiter {
    list in_use;
    void (*notify)(struct waiter *, record_outcome);
} waiter;

/* One use's part in a group: its first row, its repeats, or both. */
typedef struct participant {
    use *use;
    const tv_record *record;
    int64_t verdict_id;
    int64_t use_id;
    int64_t repeats;
    int64_t last_time;
    bool is_hit;
    tv_store_answer answer;
} participant;

/* The writer's while it runs. */
typedef struct group {
    participant members[MAX_GROUP];
    size_t count;
    const tv_record *piece_of; /* a large record, of which one piece goes with this group */
    bool has_more_pieces;
    tv_gap lost;
    bool is_committed;
    tv_error error;
} group;

typedef struct recorder {
    tv_store *store;
    cache *cache;
    uv_loop_t *loop;
    worker writer;
    group group;

    /* A use with anything to write is on one of these, and held. */
    list first_uses;
    list large_uses; /* first uses whose descriptions are still being written, piece by piece */
    list repeated;   /* these wait for the next second */
    list due_repeats;
    list writing;
    use *piece_owner;
    size_t backlog_count;
    size_t backlog_size;
    size_t backlog_limit;

    uint64_t job_start_ms;
    uint64_t last_second_ms;
    bool is_maintenance_due;
    bool has_more_maintenance; /* the writer's answer */
    bool was_maintaining;

    bool is_failing;
    bool is_retry_due;
    bool is_stopping;
    tv_error fault;
    uint64_t lost_count;
    tv_gap lost; /* those that the database has yet to be told of */
    tv_store_statistics logged;
} recorder;

bool recorder_start(recorder *self, uv_loop_t *loop, tv_store *store, cache *table,
                    size_t backlog_limit, tv_error *error);

/* Counts a repeat if the session's use of this is in the database. It allocates nothing. */
bool recorder_count_repeat(recorder *self, const session *user, const memo *used);
/* Records a use, and notifies the waiter, perhaps at once. False for want of memory. */
bool recorder_add(recorder *self, session *user, const memo *used, verdict *decided,
                  waiter *waiting);
/* Has the repeats written without waiting for their second. */
void recorder_flush_repeats(recorder *self);

/* Gives an idle writer its next job. Call it whenever the loop is about to sleep. */
void recorder_dispatch(recorder *self);
/* Call it a few times a second. */
void recorder_tick(recorder *self);

/* Writes what is left, with one more try if the database fails. Call it until it returns true. */
bool recorder_drain(recorder *self);
/* Returns how many uses it had to leave unwritten. */
size_t recorder_stop(recorder *self);

#endif
