/* tensorvetd. One thread runs the loop, and owns everything here but the jobs that it hands out.
 *
 *     clients.c      who is let in, whose turn it is, and the memory that they share
 *     connection.c   one socket: bytes in, frames, bytes out
 *     calls.c        a frame's call: the handshake, status, or a request
 *     request.c      a batch of descriptions, and its reply
 *     check.c        one description: cache, evaluation.c on the loop or in lanes.c, recorder.c */
#ifndef TV_SERVER_SERVER_H
#define TV_SERVER_SERVER_H

#include "server/clients.h"
#include "server/lanes.h"
#include "server/premises.h"
#include "server/recorder.h"
#include "server/rules.h"
#include "server/status.h"

typedef struct server {
    options options;
    premises premises;
    uv_loop_t loop;
    uv_prepare_t before_sleep;
    uv_idle_t awake; /* active while the loop must not sleep */
    int timer;
    uv_poll_t ticker;
    uv_signal_t signals[3];
    uint64_t start_ms;
    bool is_stopping;
    uint64_t stop_deadline_ms;
    int exit_status;

    clients clients;
    rulebook rules;
    cache cache;
    tv_arena arena; /* for the step that the loop is running */
    lane lanes[LANE_COUNT];
    tv_store *store;
    recorder recorder;
    counters counters;
    uint64_t session_count;
} server;

/* Serves until it is told to stop. Returns the exit status. */
int server_main(int argc, char **argv);

#endif
