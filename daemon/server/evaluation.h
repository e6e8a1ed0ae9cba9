/* The costly steps from a description's bytes to its memo. They touch neither the cache nor a
 * connection, so the loop or a worker may run them. */
#ifndef TV_SERVER_EVALUATION_H
#define TV_SERVER_EVALUATION_H

#include "server/entries.h"
#include "server/lanes.h"

/* Up to this size a description is decoded on the loop, and remembered by its bytes. A longer one
 * is remembered by their SHA-256. */
enum {
    SMALL_DESCRIPTION_BYTES = 16 << 10
};

typedef struct evaluation {
    tv_bytes encoded;
    const tv_rule_set *rules;
    uint64_t rules_generation;
    const atomic_bool *cancelled;
    tv_arena *arena;
    workbench *bench; /* NULL on the loop */
    tv_bytes known;   /* the encoded result for its key, if the cache has it */

    bool has_digest;
    uint8_t digest[TENSORVET_DIGEST_SIZE];
    const tv_request *request; /* in the arena */
    decision decided;          /* unless the result was known */
    memo *memo;
    tv_error error; /* its code is TENSORVET_OK until a step fails */
} evaluation;

cache_key small_memo_key(tv_bytes encoded, uint64_t rules_generation);
/* A long description needs its digest first. */
cache_key evaluation_memo_key(const evaluation *self);

/* The steps, which take an evaluation. They set the digest; the request; and the rest. The last
 * prepares the request itself if there is none. */
void evaluate_digest(void *argument);
void evaluate_key(void *argument);
void evaluate_reply(void *argument);

#endif
