#include "server/check.h"

#include <stdlib.h>

enum {
    MAX_OPEN_CHECKS = 1024, /* of one connection */
    LARGE_DESCRIPTION_BYTES = 1 << 20,
};

static server *server_of(const check *self) {
    return self->origin->connection->server;
}

static answer answer_from(const memo *known, tensorvet_cache source, bool is_recorded) {
    return (answer){known->reply, source, is_recorded, known->verdict};
}

bool check_repeat(const origin *from, tv_bytes description, answer *given) {
    server *owner = from->connection->server;
    if (description.size > SMALL_DESCRIPTION_BYTES)
        return false;
    const memo *known =
        cache_find(&owner->cache, small_memo_key(description, from->rules->generation));
    if (!known || known->size > LARGE_DESCRIPTION_BYTES ||
        !recorder_count_repeat(&owner->recorder, from->session, known))
        return false;
    *given = answer_from(known, TENSORVET_CACHE_HIT, true);
    return true;
}

/* ---- What a check holds ---- */

static void release_workspace(check *self) {
    evaluation *work = &self->evaluation;
    connection *caller = self->origin->connection;
    if (work->bench) {
        lane_leave(work->bench);
        caller->checks_in_lanes--;
        connection_wake(caller);
    } else {
        tv_arena_reset(&caller->server->arena);
    }
    work->bench = NULL;
    work->arena = &caller->server->arena;
    work->request = NULL;
}

static void release_entries(check *self) {
    evaluation *work = &self->evaluation;
    if (work->memo)
        self->origin->connection->answer_bytes -= work->memo->size;
    cache_release(work->memo);
    cache_release(self->verdict);
    work->memo = NULL;
    work->known = (tv_bytes){0};
    self->verdict = NULL;
    self->is_leader = false;
}

static void settle(check *self) {
    self->is_settled = true;
    connection_wake(self->origin->connection);
}

static void resume_later(check *self) {
    list_append(&self->origin->connection->resumable_checks, &self->in_waiting);
    connection_wake(self->origin->connection);
}

static void release_followers(verdict *followed) {
    for (list *node; (node = list_pop(&followed->followers));)
        resume_later(CONTAINER_OF(node, check, in_waiting));
}

/* An error is never cached: one of the followers becomes the leader. */
static void fail(check *self) {
    release_workspace(self);
    if (self->is_leader) {
        cache_remove(&server_of(self)->cache, &self->verdict->entry);
        release_followers(self->verdict);
    }
    server_of(self)->counters.cancelled += self->evaluation.error.code == TENSORVET_CANCELLED;
    settle(self);
}

static void fail_with(check *self, tensorvet_error_code code, const char *message) {
    tv_fail(&self->evaluation.error, code, "%s", message);
    fail(self);
}

/* ---- Recording ---- */

static void on_recorded(waiter *waiting, record_outcome outcome) {
    check *self = CONTAINER_OF(waiting, check, waiter);
    if (outcome == VERDICT_WAS_PRUNED) {
        release_entries(self);
        resume_later(self);
        return;
    }
    bool is_miss = outcome == NOT_RECORDED ? self->is_leader && !self->verdict->decided.id
                                           : outcome == RECORDED_AS_MISS;
    self->answer =
        answer_from(self->evaluation.memo, is_miss ? TENSORVET_CACHE_MISS : TENSORVET_CACHE_HIT,
                    outcome != NOT_RECORDED);
    settle(self);
}

/* The check holds its memo and its decided verdict. */
static void record(check *self) {
    connection *caller = self->origin->connection;
    evaluation *work = &self->evaluation;
    caller->answer_bytes += work->memo->size;
    release_workspace(self);
    self->waiter.notify = on_recorded;
    if (caller->is_closed) {
        settle(self);
    } else if (!recorder_add(&caller->server->recorder, self->origin->session, work->memo,
                             self->verdict, &self->waiter)) {
        tv_fail(&work->error, TENSORVET_NO_MEMORY, "out of memory");
        settle(self);
    }
}

/* ---- Steps ---- */

static void after_step(void *argument);

static void run_step(void *argument) {
    check *self = argument;
    self->step(&self->evaluation);
}

/* On its workbench if it has one, else here and now. */
static void run(check *self, void (*step)(void *)) {
    self->step = step;
    if (self->evaluation.bench) {
        worker_run(&self->evaluation.bench->worker, run_step, after_step, self);
    } else {
        run_step(self);
        after_step(self);
    }
}

static void on_admitted(ticket *admitted, workbench *bench) {
    check *self = CONTAINER_OF(admitted, check, ticket);
    self->evaluation.bench = bench;
    self->evaluation.arena = &bench->arena;
    run(self, self->step);
}

static void run_in_lane(check *self, lane_kind kind, void (*step)(void *)) {
    lane *wanted = &server_of(self)->lanes[kind];
    if (self->evaluation.bench && self->evaluation.bench->lane == wanted) {
        run(self, step);
        return;
    }
    release_workspace(self);
    self->step = step;
    self->ticket.admit = on_admitted;
    self->origin->connection->checks_in_lanes++;
    lane_enter(wanted, &self->ticket);
}

static lane_kind lane_by_size(const check *self) {
    return self->evaluation.encoded.size > LARGE_DESCRIPTION_BYTES ? LANE_LARGE : LANE_ORDINARY;
}

static bool may_hold_proofs(const tv_description *description) {
    for (size_t i = 0; i < description->symbols.count; i++)
        if (!description->symbols.at[i].value.given)
            return true;
    if (description->kind != TV_KIND_GRAPH)
        return false;
    for (size_t i = 0; i < description->graph->checks.count; i++)
        if (tv_rule_selected(description->graph->checks.at[i], "access"))
            return true;
    return description->options.prove;
}

static void look_for_memo(check *self) {
    evaluation *work = &self->evaluation;
    cache *table = &server_of(self)->cache;
    bool is_small = work->encoded.size <= SMALL_DESCRIPTION_BYTES;
    if (!is_small && !work->has_digest) {
        run_in_lane(self, lane_by_size(self), evaluate_digest);
        return;
    }
    memo *known = cache_find(table, evaluation_memo_key(work));
    verdict *found = known ? cache_find(table, verdict_key(known->usage.at)) : NULL;
    if (found && found->decided.result) {
        work->memo = cache_hold(known);
        self->verdict = cache_hold(found);
        record(self);
    } else if (is_small) {
        run(self, evaluate_key);
    } else {
        run_in_lane(self, lane_by_size(self), evaluate_key);
    }
}

static void lead(check *self) {
    evaluation *work = &self->evaluation;
    self->verdict = verdict_new(work->request->key);
    if (!self->verdict) {
        fail_with(self, TENSORVET_NO_MEMORY, "out of memory");
        return;
    }
    self->is_leader = true;
    cache_add(&server_of(self)->cache, &self->verdict->entry);
    lane_kind kind = lane_by_size(self);
    if (kind != LANE_LARGE && may_hold_proofs(work->request->description))
        kind = LANE_PROOF;
    if (work->bench || tv_may_be_slow(work->request))
        run_in_lane(self, kind, evaluate_reply);
    else
        run(self, evaluate_reply);
}

static void look_for_verdict(check *self) {
    evaluation *work = &self->evaluation;
    verdict *found = cache_find(&server_of(self)->cache, verdict_key(work->request->key));
    if (!found) {
        lead(self);
    } else if (!found->decided.result) {
        release_workspace(self);
        list_append(&found->followers, &self->in_waiting);
    } else {
        self->verdict = cache_hold(found);
        work->known = (tv_bytes){found->decided.result, found->decided.result_size};
        run(self, evaluate_reply);
    }
}

static void remember(check *self) {
    evaluation *work = &self->evaluation;
    cache *table = &server_of(self)->cache;
    if (self->is_leader) {
        server_of(self)->counters.checker_runs += work->decided.record != NULL;
        self->verdict->decided = work->decided;
        work->decided = (decision){0};
        cache_set_size(table, &self->verdict->entry, verdict_size(self->verdict));
        release_followers(self->verdict);
    }
    cache_add(table, &work->memo->entry);
    cache_set_size(table, &work->memo->entry, work->memo->size);
    record(self);
}

static void after_step(void *argument) {
    check *self = argument;
    if (self->evaluation.error.code)
        fail(self);
    else if (self->step == evaluate_digest)
        look_for_memo(self);
    else if (self->step == evaluate_key)
        look_for_verdict(self);
    else
        remember(self);
}

/* ---- Starting and ending ---- */

/* A connection gets so few places in the lanes that others never queue long behind it. */
static bool has_room(connection *caller) {
    return caller->checks_in_lanes < 2 * (size_t)caller->server->options.workers &&
           (caller->answer_bytes + caller->unsent.end < ALLOWANCE_BYTES ||
            clients_allow_growth(&caller->server->clients, caller));
}

bool check_may_start(connection *caller) {
    return caller->check_count < MAX_OPEN_CHECKS && list_is_empty(&caller->resumable_checks) &&
           has_room(caller);
}

check *check_start(const origin *from, tv_bytes description) {
    connection *caller = from->connection;
    check *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->origin = from;
    self->evaluation.encoded = description;
    self->evaluation.rules = from->rules->set;
    self->evaluation.rules_generation = from->rules->generation;
    self->evaluation.cancelled = &caller->is_closed;
    self->evaluation.arena = &caller->server->arena;
    caller->check_count++;
    caller->answer_bytes += sizeof *self;
    look_for_memo(self);
    return self;
}

void check_free(check *self) {
    release_entries(self);
    self->origin->connection->check_count--;
    self->origin->connection->answer_bytes -= sizeof *self;
    free(self);
}

bool checks_resume(connection *caller) {
    while (!list_is_empty(&caller->resumable_checks) && (caller->is_closed || has_room(caller))) {
        check *resumed = CONTAINER_OF(list_pop(&caller->resumable_checks), check, in_waiting);
        if (caller->is_closed)
            fail_with(resumed, TENSORVET_CANCELLED, "the client has gone");
        else
            look_for_memo(resumed);
        if (!connection_has_time(caller))
            return false;
    }
    return true;
}
