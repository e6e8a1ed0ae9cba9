#include "server/lanes.h"

#include <stdlib.h>

#include "core/limits.h"

/* Giving back more memory than this takes too long for the loop. */
enum {
    QUICK_RESET_BYTES = 1 << 20
};

const char *lane_name(lane_kind kind) {
    static const char *const names[] = {"ordinary", "proof", "large"};
    return names[kind];
}

bool lane_start(lane *self, lane_kind kind, size_t width, uv_loop_t *loop, const tv_store *store,
                tv_error *error) {
    *self = (lane){.benches = calloc(width, sizeof(workbench))};
    list_init(&self->idle);
    list_init(&self->queue);
    if (!self->benches)
        return tv_fail(error, TENSORVET_NO_MEMORY, "out of memory");
    for (; self->width < width; self->width++) {
        workbench *bench = &self->benches[self->width];
        *bench =
            (workbench){.arena = tv_arena_make(TV_MAX_CHECK_BYTES), .store = store, .lane = self};
        if (!worker_start(&bench->worker, loop, lane_name(kind), kind != LANE_ORDINARY, error))
            return false;
        list_append(&self->idle, &bench->in_lane);
    }
    return true;
}

void lane_stop(lane *self) {
    for (size_t i = 0; i < self->width; i++) {
        workbench *bench = &self->benches[i];
        worker_stop(&bench->worker);
        tv_arena_free(&bench->arena);
        if (bench->reader)
            tv_store_reader_close(bench->reader);
    }
}

void lane_free(lane *self) {
    free(self->benches);
}

static void admit_next(lane *self) {
    if (list_is_empty(&self->idle) || list_is_empty(&self->queue))
        return;
    ticket *next = CONTAINER_OF(list_pop(&self->queue), ticket, in_lane);
    self->queued_count--;
    self->busy_count++;
    next->admit(next, CONTAINER_OF(list_pop(&self->idle), workbench, in_lane));
}

void lane_enter(lane *self, ticket *entrant) {
    list_append(&self->queue, &entrant->in_lane);
    self->queued_count++;
    admit_next(self);
}

static void clear(void *argument) {
    tv_arena_reset(&((workbench *)argument)->arena);
}

static void pass_on(void *argument) {
    workbench *bench = argument;
    list_append(&bench->lane->idle, &bench->in_lane);
    bench->lane->busy_count--;
    admit_next(bench->lane);
}

void lane_leave(workbench *bench) {
    if (bench->arena.held > QUICK_RESET_BYTES) {
        worker_run(&bench->worker, clear, pass_on, bench);
        return;
    }
    clear(bench);
    pass_on(bench);
}
