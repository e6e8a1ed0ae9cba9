#include "server/entries.h"

#include <stdio.h>
#include <stdlib.h>

session *session_new(uint64_t serial, credentials peer, const char *tool, const char *build) {
    session *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (session){.serial = serial, .references = 1, .peer = peer};
    list_init(&made->uses);
    (void)snprintf(made->tool, sizeof made->tool, "%s", tool);
    (void)snprintf(made->build, sizeof made->build, "%s", build);
    return made;
}

session *session_hold(session *held) {
    held->references++;
    return held;
}

void session_release(session *released) {
    if (--released->references == 0)
        free(released);
}

void session_end(session *ended, cache *table) {
    if (!ended)
        return;
    for (list *node; (node = list_pop(&ended->uses));)
        cache_remove(table, &CONTAINER_OF(node, use, in_session)->entry);
    session_release(ended);
}

void decision_drop_record(decision *decided) {
    if (decided->record_arena)
        tv_arena_free(decided->record_arena);
    free(decided->record_arena);
    decided->record_arena = NULL;
    decided->record = NULL;
}

void decision_free(decision *decided) {
    decision_drop_record(decided);
    free(decided->result);
    *decided = (decision){0};
}

cache_key verdict_key(const uint8_t *key) {
    return (cache_key){ENTRY_VERDICT, 0, {key, TENSORVET_DIGEST_SIZE}};
}

static void destroy_verdict(cache_entry *entry) {
    decision_free(&((verdict *)entry)->decided);
    free(entry);
}

verdict *verdict_new(const uint8_t *key) {
    verdict *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (verdict){.entry = {verdict_key(made->key), destroy_verdict, .references = 1}};
    memcpy(made->key, key, sizeof made->key);
    list_init(&made->followers);
    return made;
}

size_t verdict_size(const verdict *measured) {
    const tv_arena *arena = measured->decided.record_arena;
    return sizeof *measured + measured->decided.result_size +
           (arena ? sizeof *arena + arena->held : 0);
}

static void destroy_memo(cache_entry *entry) {
    free(entry);
}

memo *memo_new(cache_key identity, const tv_description *description,
               const tensorvet_result *attached, tv_bytes reply) {
    const char *name = tv_description_name(description);
    tensorvet_location loc = tv_description_loc(description);
    size_t name_size = strlen(name) + 1;
    size_t file_size = strlen(loc.file) + 1;
    size_t usage_size = TENSORVET_DIGEST_SIZE + sizeof loc.line + name_size + file_size;
    size_t size = sizeof(memo) + identity.bytes.size + usage_size + reply.size;
    memo *made = malloc(size);
    if (!made)
        return NULL;
    char *identity_at = (char *)(made + 1);
    char *usage_at = mempcpy(identity_at, identity.bytes.at, identity.bytes.size);
    char *next = mempcpy(usage_at, attached->key, TENSORVET_DIGEST_SIZE);
    next = mempcpy(next, &loc.line, sizeof loc.line);
    next = mempcpy(next, name, name_size);
    next = mempcpy(next, loc.file, file_size);
    memcpy(next, reply.at, reply.size);
    identity.bytes.at = identity_at;
    *made = (memo){.entry = {identity, destroy_memo, .references = 1},
                   .verdict = attached->verdict,
                   .reply = {next, reply.size},
                   .usage = {usage_at, usage_size},
                   .size = size};
    return made;
}

cache_key use_key(const session *user, const memo *used) {
    return (cache_key){ENTRY_USE, user->serial, used->usage};
}

static void destroy_use(cache_entry *entry) {
    use *destroyed = (use *)entry;
    list_remove(&destroyed->in_session);
    session_release(destroyed->session);
    cache_release(destroyed->verdict);
    free(destroyed);
}

use *use_new(session *user, const memo *used, verdict *decided, int64_t time) {
    use *made = malloc(sizeof *made + used->usage.size);
    if (!made)
        return NULL;
    cache_key key = use_key(user, used);
    key.bytes.at = memcpy(made + 1, used->usage.at, used->usage.size);
    *made = (use){.entry = {key, destroy_use, .references = 1},
                  .session = session_hold(user),
                  .verdict = cache_hold(decided),
                  .time = time};
    list_init(&made->waiters);
    list_append(&user->uses, &made->in_session);
    return made;
}

size_t use_size(const use *measured) {
    return sizeof *measured + measured->entry.key.bytes.size;
}

tv_use use_row(const use *described) {
    const session *user = described->session;
    tv_use row = {.time = described->time,
                  .uid = user->peer.uid,
                  .pid = user->peer.pid,
                  .tool = user->tool,
                  .build = user->build};
    const char *line = (const char *)described->entry.key.bytes.at + TENSORVET_DIGEST_SIZE;
    memcpy(&row.loc.line, line, sizeof row.loc.line);
    row.name = line + sizeof row.loc.line;
    row.loc.file = row.name + strlen(row.name) + 1;
    return row;
}
