#include "server/server.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "core/limits.h"
#include "server/log.h"

enum {
    /* Work that is still unanswered this long after SIGTERM is cancelled. */
    STOP_GRACE_MS = 20000,
    OWN_MAPPING_BYTES = 1 << 20,
};

static const int handled_signals[] = {SIGTERM, SIGINT, SIGHUP};

static void mask_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < TV_COUNT(handled_signals); i++)
        sigaddset(&set, handled_signals[i]);
    pthread_sigmask(how, &set, NULL);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

/* Ends the threads and closes every handle, after which the loop returns. */
static void dismantle(server *self) {
    mask_signals(SIG_BLOCK);
    for (lane_kind i = 0; i < LANE_COUNT; i++)
        lane_stop(&self->lanes[i]);
    rulebook_close(&self->rules);
    size_t unwritten = recorder_stop(&self->recorder);
    if (unwritten) {
        log_event(LOG_LEVEL_ERROR, "records_lost", "%zu answered records could not be written: %s",
                  unwritten, self->recorder.fault.message);
        self->exit_status = EXIT_FAILURE;
    }
    uv_walk(&self->loop, close_handle, NULL);
}

static bool has_work(const server *self) {
    for (lane_kind i = 0; i < LANE_COUNT; i++)
        if (self->lanes[i].busy_count)
            return true;
    return self->clients.live_count || self->rules.loader.is_busy;
}

static void stay_awake(uv_idle_t *handle) {
    (void)handle;
}

static void before_sleep(uv_prepare_t *handle) {
    server *self = CONTAINER_OF(handle, server, before_sleep);
    recorder_dispatch(&self->recorder);
    if (clients_take_turns(&self->clients))
        uv_idle_start(&self->awake, stay_awake);
    else
        uv_idle_stop(&self->awake);
    recorder_dispatch(&self->recorder);
    if (self->is_stopping && !has_work(self) && recorder_drain(&self->recorder))
        dismantle(self);
}

static void tick(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    server *self = CONTAINER_OF(handle, server, ticker);
    if (read(self->timer, &(uint64_t){0}, sizeof(uint64_t)) < 0)
        return;
    recorder_tick(&self->recorder);
    clients_tick(&self->clients);
    if (self->is_stopping && uv_now(&self->loop) >= self->stop_deadline_ms)
        clients_drop_all(&self->clients);
}

static void begin_stop(server *self) {
    self->stop_deadline_ms = uv_now(&self->loop) + (self->is_stopping ? 0 : STOP_GRACE_MS);
    if (self->is_stopping)
        return;
    log_event(LOG_LEVEL_INFO, "stopping", "answering what %zu connections have sent",
              self->clients.count);
    sd_notify(false, "STOPPING=1");
    self->is_stopping = true;
    premises_unpublish(&self->premises);
    /* Those who wait at an inherited socket are the next daemon's. */
    clients_stop(&self->clients, !self->premises.is_inherited);
}

static void on_signal(uv_signal_t *handle, int number) {
    server *self = handle->data;
    if (number == SIGHUP)
        rulebook_reload(&self->rules);
    else
        begin_stop(self);
}

static bool open_store(server *self, tv_error *error) {
    tv_store_options wanted = {.path = self->premises.database_path,
                               .has_group = self->premises.has_group,
                               .group = self->premises.group,
                               .syncs_commits = self->options.syncs,
                               .max_age_seconds = self->options.max_age_seconds,
                               .max_bytes = self->options.max_database_bytes,
                               .farm = self->options.farm};
    self->store = tv_store_open(&wanted, edition_take_run(self->rules.current), error);
    self->rules.store = self->store;
    return self->store && recorder_start(&self->recorder, &self->loop, self->store, &self->cache,
                                         (size_t)self->options.backlog_bytes, error);
}

static bool start_lanes(server *self, tv_error *error) {
    size_t workers = (size_t)self->options.workers;
    for (lane_kind i = 0; i < LANE_COUNT; i++)
        if (!lane_start(&self->lanes[i], i, i == LANE_LARGE ? (workers + 1) / 2 : workers,
                        &self->loop, self->store, error))
            return false;
    return true;
}

/* With a uv_timer_t, the kernel would set and cancel a timer for every request. */
static bool start_ticker(server *self, tv_error *error) {
    struct timespec period = {.tv_nsec = TICK_MS * 1000000L};
    self->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (self->timer < 0 || uv_poll_init(&self->loop, &self->ticker, self->timer) != 0)
        return tv_fail(error, TENSORVET_UNAVAILABLE, "cannot make a timer: %s", strerror(errno));
    timerfd_settime(self->timer, 0, &(struct itimerspec){period, period}, NULL);
    uv_poll_start(&self->ticker, UV_READABLE, tick);
    return true;
}

static void start_handles(server *self) {
    uv_idle_init(&self->loop, &self->awake);
    uv_prepare_init(&self->loop, &self->before_sleep);
    uv_prepare_start(&self->before_sleep, before_sleep);
    for (size_t i = 0; i < TV_COUNT(handled_signals); i++) {
        uv_signal_init(&self->loop, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start(&self->signals[i], on_signal, handled_signals[i]);
    }
    mask_signals(SIG_UNBLOCK);
}

static bool start(server *self, tv_error *error) {
    self->start_ms = uv_now(&self->loop);
    self->arena = tv_arena_make(TV_MAX_CHECK_BYTES);
    if (!premises_claim(&self->premises, &self->options, error) ||
        !rulebook_open(&self->rules, self->options.rules, &self->loop, error) ||
        !cache_init(&self->cache, (size_t)self->options.cache_bytes, error) ||
        !open_store(self, error) || !start_lanes(self, error) || !start_ticker(self, error) ||
        !clients_init(&self->clients, self, error) || !premises_listen(&self->premises, error) ||
        !clients_listen(&self->clients, self->premises.listener, error))
        return false;
    start_handles(self);
    char digits[2 * TENSORVET_DIGEST_SIZE + 1];
    tv_hex(tv_rule_set_digest(self->rules.current->set), TENSORVET_DIGEST_SIZE, digits);
    log_event(LOG_LEVEL_INFO, "listening",
              "tensorvetd %s on %s, database %s, rules %s, up to %zu connections",
              TENSORVET_VERSION, self->premises.socket_path, self->premises.database_path, digits,
              self->clients.limit);
    sd_notify(false, "READY=1");
    return true;
}

static void prepare_process(void) {
    /* Until the loop can take them; and the other threads inherit the mask. */
    mask_signals(SIG_BLOCK);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    /* Left to itself, glibc raises this threshold and then keeps a large graph's memory. */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
}

int server_main(int argc, char **argv) {
    static server instance;
    server *self = &instance;
    self->timer = -1;
    options_parse(&self->options, argc, argv);
    prepare_process();
    int cause = uv_loop_init(&self->loop);
    if (cause) {
        log_event(LOG_LEVEL_ERROR, "cannot_start", "%s", uv_strerror(cause));
        return EXIT_FAILURE;
    }
    tv_error error;
    if (!start(self, &error)) {
        log_event(LOG_LEVEL_ERROR, "cannot_start", "%s", error.message);
        self->exit_status = EXIT_FAILURE;
        dismantle(self);
    }
    uv_run(&self->loop, UV_RUN_DEFAULT);

    uv_loop_close(&self->loop);
    if (self->timer >= 0)
        close(self->timer);
    for (lane_kind i = 0; i < LANE_COUNT; i++)
        lane_free(&self->lanes[i]);
    cache_free(&self->cache);
    tv_arena_free(&self->arena);
    tv_store_close(self->store);
    premises_release(&self->premises);
    if (self->is_stopping)
        log_event(LOG_LEVEL_INFO, "stopped", "exit status %d", self->exit_status);
    int status = self->exit_status;
    *self = (server){0}; /* so that a leak checker sees whatever was not freed */
    return status;
}
