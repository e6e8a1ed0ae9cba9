/* What the daemon counts, and its answer to a StatusRequest. */
#ifndef TV_SERVER_STATUS_H
#define TV_SERVER_STATUS_H

#include "wire/frame.h"

struct server;

enum {
    LATENCY_BUCKETS = 14
};

typedef struct counters {
    uint64_t latencies[LATENCY_BUCKETS]; /* of check requests; not cumulative */
    uint64_t latency_sum_ns;
    uint64_t failed_requests;
    uint64_t verdicts[TENSORVET_UNKNOWN + 1];
    uint64_t hits;
    uint64_t misses;
    uint64_t unrecorded;
    uint64_t checker_runs;
    uint64_t cancelled;
    uint64_t accepted_connections;
    uint64_t refused_connections;
    uint64_t dropped_connections;
} counters;

void count_request(counters *counts, uint64_t latency_ns);

/* `out` must be zeroed. */
void status_fill(tensorvet_v1_Status *out, struct server *self);

#endif
