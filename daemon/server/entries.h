/* What the memory cache holds, in the order in which a request meets it:
 *
 *     a description's bytes          -> memo:    its reply, ready to send, and its key
 *     session, key, name, location   -> use:     the audit row that counts its repeats
 *     key                            -> verdict: the result, and its row in the database
 *
 * Each constructor returns NULL for want of memory, or an entry that the caller holds. */
#ifndef TV_SERVER_ENTRIES_H
#define TV_SERVER_ENTRIES_H

#include "server/cache.h"
#include "store/store.h"

enum {
    MAX_LABEL_BYTES = 255
};

/* The kernel's word on who is at the other end of a connection. */
typedef struct credentials {
    uid_t uid;
    pid_t pid;
} credentials;

/* One connection under one pair of labels. */
typedef struct session {
    uint64_t serial;
    size_t references;
    list uses;
    credentials peer;
    char tool[MAX_LABEL_BYTES + 1];
    char build[MAX_LABEL_BYTES + 1];
} session;

/* What is known of a key. */
typedef struct decision {
    void *result; /* of tv_decide(), encoded */
    size_t result_size;
    int64_t id; /* in the database; until it has one, `record` is what to write there */
    const tv_record *record;
    tv_arena *record_arena;
} decision;

typedef struct verdict {
    cache_entry entry;
    uint8_t key[TENSORVET_DIGEST_SIZE];
    decision decided; /* without a result while some check works on it */
    list followers;   /* the checks that wait for that one */
} verdict;

typedef struct memo {
    cache_entry entry;
    tensorvet_verdict verdict;
    tv_bytes reply; /* an encoded Result, but for `cache` and `recorded` */
    tv_bytes usage; /* the key, then what it leaves out: the line, the name and the file */
    size_t size;
} memo;

typedef struct use {
    cache_entry entry;
    session *session;
    list in_session;
    verdict *verdict; /* until the use has an id */
    int64_t id;
    int64_t time;
    int64_t repeats; /* not yet handed to the writer */
    int64_t last_time;
    list waiters;
    list in_recorder;
    size_t pinned_size; /* what it adds to the recorder's backlog */
} use;

session *session_new(uint64_t serial, credentials peer, const char *tool, const char *build);
session *session_hold(session *held);
void session_release(session *released);
/* Takes its uses out of the cache, and releases it. NULL is allowed. */
void session_end(session *ended, cache *table);

void decision_drop_record(decision *decided);
void decision_free(decision *decided);

cache_key verdict_key(const uint8_t *key);
verdict *verdict_new(const uint8_t *key);
size_t verdict_size(const verdict *measured);

/* Any thread. */
memo *memo_new(cache_key identity, const tv_description *description,
               const tensorvet_result *attached, tv_bytes reply);

cache_key use_key(const session *user, const memo *used);
use *use_new(session *user, const memo *used, verdict *decided, int64_t time);
size_t use_size(const use *measured);
/* Its row, but for `verdict_id` and `is_hit`. Reads nothing that changes. */
tv_use use_row(const use *described);

#endif
