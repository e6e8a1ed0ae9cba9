#include "server/clients.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/connection.h"
#include "server/log.h"

enum {
    /* For the loop, the locks, the database and the farm; and for each worker's reader. */
    RESERVED_DESCRIPTORS = 32,
    DESCRIPTORS_PER_WORKER = 3,
    ACCEPTS_PER_TURN = 16,
    COMPLAINTS_PER_TICK = 5,
    /* Bytes a millisecond below which a client counts as stalled: in general, and when it is in
     * the way of others. */
    LEAST_RATE = 16,
    LEAST_URGENT_RATE = 4096,
    URGENT_STALL_MS = 2000,
};

static connection *connection_at(list *node) {
    return CONTAINER_OF(node, connection, in_clients);
}

bool clients_init(clients *self, server *owner, tv_error *error) {
    self->server = owner;
    self->held_limit = (size_t)owner->options.buffer_bytes;
    self->limit = (size_t)owner->options.max_connections;
    list_init(&self->open);
    list_init(&self->ready);
    list_init(&self->starved);

    size_t reserve = RESERVED_DESCRIPTORS;
    for (lane_kind i = 0; i < LANE_COUNT; i++)
        reserve += DESCRIPTORS_PER_WORKER * owner->lanes[i].width;
    struct rlimit descriptors;
    getrlimit(RLIMIT_NOFILE, &descriptors);
    if (descriptors.rlim_max <= reserve)
        return tv_fail(error, TENSORVET_LIMIT,
                       "the limit of %zu open files leaves none for clients; raise it above %zu",
                       (size_t)descriptors.rlim_max, reserve);
    if (descriptors.rlim_max < self->limit + reserve) {
        self->limit = descriptors.rlim_max - reserve;
        log_event(LOG_LEVEL_WARNING, "few_descriptors",
                  "the limit of %zu open files allows only %zu connections",
                  (size_t)descriptors.rlim_max, self->limit);
    }
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
    return true;
}

static void complain(clients *self, const char *event, credentials peer, const tv_error *cause) {
    if (self->complaints++ < COMPLAINTS_PER_TICK)
        log_event(LOG_LEVEL_WARNING, event, "uid %u, pid %d: %s", peer.uid, peer.pid,
                  cause->message);
}

void clients_complain(clients *self, const connection *dropped, const tv_error *cause) {
    self->server->counters.dropped_connections++;
    complain(self, "client_dropped", dropped->peer, cause);
}

/* ---- Who is let in ---- */

static bool is_same_holder(credentials a, credentials b, holder_level level) {
    return a.uid == b.uid && (level == BY_USER || a.pid == b.pid);
}

/* How many connections this user or process has: a number that they share. NULL if none. */
static size_t *find_tally(clients *self, credentials peer, holder_level level) {
    LIST_EACH(node, &self->open)
    if (is_same_holder(connection_at(node)->peer, peer, level))
        return connection_at(node)->tallies[level];
    return NULL;
}

static bool is_less_needed(const connection *a, const connection *b) {
    bool is_idle = connection_is_idle(a);
    return is_idle != connection_is_idle(b) ? is_idle : a->active_ms < b->active_ms;
}

/* The least needed connection of the user, or of the newcomer's fellow process, that has most. */
static connection *find_greediest(clients *self, credentials newcomer, holder_level level) {
    const size_t *own = find_tally(self, newcomer, level);
    size_t most = (own ? *own : 0) + 1;
    connection *found = NULL;
    LIST_EACH(node, &self->open) {
        connection *other = connection_at(node);
        assert(other->tallies[level]);
        size_t count = *other->tallies[level];
        if (level == BY_PROCESS && other->peer.uid != newcomer.uid)
            continue;
        if (count > most || (found && count == most && is_less_needed(other, found))) {
            found = other;
            most = count;
        }
    }
    return found;
}

static uint64_t stall_limit_ms(const clients *self) {
    return (uint64_t)self->server->options.stall_seconds * 1000;
}

static connection *find_long_idle(clients *self) {
    uint64_t now = uv_now(&self->server->loop);
    LIST_EACH(node, &self->open) {
        connection *other = connection_at(node);
        if (connection_is_idle(other) && now - other->active_ms > stall_limit_ms(self))
            return other;
    }
    return NULL;
}

static bool make_room(clients *self, credentials newcomer, tv_error *error) {
    if (self->count < self->limit)
        return true;
    connection *victim = find_greediest(self, newcomer, BY_USER);
    victim = victim ? victim : find_greediest(self, newcomer, BY_PROCESS);
    victim = victim ? victim : find_long_idle(self);
    tv_fail(error, TENSORVET_BUSY, "the daemon is at its limit of %zu connections%s", self->limit,
            victim ? ", and gave this one's place to another client" : "");
    if (victim)
        connection_drop(victim, error);
    return victim != NULL;
}

static void release_tallies(size_t *tallies[HOLDER_LEVELS]) {
    for (holder_level level = 0; level < HOLDER_LEVELS; level++)
        if (tallies[level] && --*tallies[level] == 0)
            free(tallies[level]);
}

static bool enrol(clients *self, int descriptor, credentials peer, tv_error *error) {
    size_t *tallies[HOLDER_LEVELS];
    for (holder_level level = 0; level < HOLDER_LEVELS; level++) {
        size_t *tally = find_tally(self, peer, level);
        tallies[level] = tally ? tally : calloc(1, sizeof *tally);
        if (tallies[level])
            ++*tallies[level];
    }
    connection *opened = tallies[BY_USER] && tallies[BY_PROCESS]
                             ? connection_open(self->server, descriptor, peer)
                             : NULL;
    if (!opened) {
        release_tallies(tallies);
        return tv_fail(error, TENSORVET_NO_MEMORY, "out of memory");
    }
    memcpy(opened->tallies, tallies, sizeof tallies);
    list_append(&self->open, &opened->in_clients);
    self->count++;
    self->server->counters.accepted_connections++;
    return true;
}

void clients_forget(clients *self, connection *closed) {
    release_tallies(closed->tallies);
    list_remove(&closed->in_clients);
    list_remove(&closed->in_starved);
    self->count--;
    if (self->favoured == closed)
        self->favoured = NULL;
}

/* False if nobody was waiting, or nobody can be accepted now. */
static bool accept_one(clients *self) {
    int descriptor = accept4(self->listener_descriptor, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (descriptor < 0) {
        /* The machine is out of something. The waiting client stays in the queue until a tick. */
        if (errno != EAGAIN) {
            log_event(LOG_LEVEL_WARNING, "accept_failed", "%s", strerror(errno));
            uv_poll_stop(&self->listener);
        }
        return false;
    }
    struct ucred kernel = {.uid = (uid_t)-1};
    getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &kernel, &(socklen_t){sizeof kernel});
    credentials peer = {kernel.uid, kernel.pid};
    tv_error error;
    if (make_room(self, peer, &error) && enrol(self, descriptor, peer, &error))
        return true;
    self->server->counters.refused_connections++;
    complain(self, "client_refused", peer, &error);
    connection_turn_away(descriptor, &error);
    return true;
}

static void on_listener(uv_poll_t *handle, int status, int events) {
    (void)status, (void)events;
    clients *self = CONTAINER_OF(handle, clients, listener);
    for (int i = 0; i < ACCEPTS_PER_TURN && accept_one(self); i++)
        ;
}

bool clients_listen(clients *self, int descriptor, tv_error *error) {
    int cause = uv_poll_init(&self->server->loop, &self->listener, descriptor);
    if (cause)
        return tv_fail(error, TENSORVET_UNAVAILABLE, "cannot listen: %s", uv_strerror(cause));
    self->listener_descriptor = descriptor;
    self->is_accepting = true;
    uv_poll_start(&self->listener, UV_READABLE, on_listener);
    return true;
}

void clients_stop(clients *self, bool serves_waiting) {
    while (serves_waiting && accept_one(self))
        ;
    uv_poll_stop(&self->listener);
    self->is_accepting = false;
    /* What a client has sent can still be read; what it sends from now on fails on its side. */
    LIST_EACH(node, &self->open)
    shutdown(connection_at(node)->descriptor, SHUT_RD);
}

void clients_drop_all(clients *self) {
    tv_error cause;
    tv_fail(&cause, TENSORVET_BUSY, "the daemon is stopping");
    LIST_EACH(node, &self->open)
    connection_drop(connection_at(node), &cause);
}

/* ---- Time and memory ---- */

/* Those who came early keep the larger share that they had then. For 4,096 connections that adds
 * up to 1 + 1/2 + 1/3... < 9 times the whole, hence the divisor. */
static size_t allowance(const clients *self) {
    size_t share = self->held_limit / 9 / self->count;
    return share > ALLOWANCE_BYTES ? share : ALLOWANCE_BYTES;
}

bool clients_allow_growth(clients *self, connection *asking) {
    if (!clients_are_short_of_memory(self) || connection_holding(asking) < allowance(self) ||
        asking == self->favoured)
        return true;
    list_append(&self->starved, &asking->in_starved);
    return false;
}

/* Nobody gets more turns by opening more connections. Then, the larger has more to give back. */
static bool goes_first(const connection *a, const connection *b) {
    for (holder_level level = 0; level < HOLDER_LEVELS; level++)
        if (*a->tallies[level] != *b->tallies[level])
            return *a->tallies[level] < *b->tallies[level];
    return a->held > b->held;
}

static void feed_starved(clients *self) {
    if (self->favoured && (!clients_are_short_of_memory(self) ||
                           connection_holding(self->favoured) < ALLOWANCE_BYTES))
        self->favoured = NULL;
    if (self->favoured)
        return;
    connection *chosen = NULL;
    LIST_EACH(node, &self->starved) {
        connection *starved = CONTAINER_OF(node, connection, in_starved);
        if (!clients_are_short_of_memory(self)) {
            list_remove(node);
            connection_wake(starved);
        } else if (!chosen || goes_first(starved, chosen)) {
            chosen = starved;
        }
    }
    if (!chosen)
        return;
    self->favoured = chosen;
    list_remove(&chosen->in_starved);
    connection_wake(chosen);
}

bool clients_take_turns(clients *self) {
    list due;
    list_init(&due);
    list_append_all(&due, &self->ready);
    for (list *node; (node = list_pop(&due));)
        connection_take_turn(CONTAINER_OF(node, connection, in_ready));
    feed_starved(self);
    return !list_is_empty(&self->ready);
}

/* A client runs up a debt of time while the daemon waits for it, and pays it off in bytes. */
static void watch_for_stall(clients *self, connection *watched) {
    const char *fault = connection_awaited(watched);
    bool is_in_the_way = self->server->is_stopping ||
                         (clients_are_short_of_memory(self) && watched->held >= ALLOWANCE_BYTES);
    uint64_t debt = watched->stalled_ms + TICK_MS;
    uint64_t paid = watched->moved_bytes / (is_in_the_way ? LEAST_URGENT_RATE : LEAST_RATE);
    watched->stalled_ms = fault && debt > paid ? debt - paid : 0;
    watched->moved_bytes = 0;
    tv_error cause;
    if (watched->stalled_ms > stall_limit_ms(self))
        tv_fail(&cause, TENSORVET_TIMEOUT, "the client took over %zu s to %s",
                (size_t)self->server->options.stall_seconds, fault);
    else if (is_in_the_way && watched->stalled_ms > URGENT_STALL_MS)
        tv_fail(&cause, TENSORVET_BUSY, "the daemon is %s, and the client was slow to %s",
                self->server->is_stopping ? "stopping" : "short of memory", fault);
    else
        return;
    connection_drop(watched, &cause);
}

void clients_tick(clients *self) {
    if (self->complaints > COMPLAINTS_PER_TICK)
        log_event(LOG_LEVEL_WARNING, "lines_left_out", "%u more clients were dropped or refused",
                  self->complaints - COMPLAINTS_PER_TICK);
    self->complaints = 0;
    if (self->is_accepting && !uv_is_active((uv_handle_t *)&self->listener))
        uv_poll_start(&self->listener, UV_READABLE, on_listener);
    LIST_EACH(node, &self->open)
    if (!connection_close_if_abandoned(connection_at(node)))
        watch_for_stall(self, connection_at(node));
}
