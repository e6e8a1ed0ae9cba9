/* A thread that runs one job at a time for the loop. All queues stay on the loop, and a job's data
 * belongs to the worker from worker_run() until `done`, so the daemon needs no locks. */
#ifndef TV_SERVER_WORKER_H
#define TV_SERVER_WORKER_H

#include <pthread.h>
#include <stdatomic.h>
#include <uv.h>

#include "core/error.h"

typedef struct worker {
    pthread_t thread;
    uv_sem_t has_job;
    uv_async_t has_finished;
    atomic_bool is_finished;
    bool is_started;
    bool is_busy;
    bool yields; /* when it wakes, it takes no core from the loop or the writer */
    void (*work)(void *);
    void (*done)(void *);
    void *argument;
} worker;

/* It must not move afterwards. */
bool worker_start(worker *self, uv_loop_t *loop, const char *name, bool yields, tv_error *error);
/* Calls work(argument) on the worker, which must be idle, and later done(argument) on the loop. */
void worker_run(worker *self, void (*work)(void *), void (*done)(void *), void *argument);
/* It must be idle, or zeroed. Its memory is needed until the loop has run once more. */
void worker_stop(worker *self);

#endif
