/* One description on its way to a recorded answer:
 *
 *     same bytes before? -> key -> known, or being decided? -> stored? -> decide -> record
 *
 * A small description takes the first steps on the loop, and the rest too unless it may be slow.
 * The first check to reach a key decides it; those that reach it meanwhile wait and start over. */
#ifndef TV_SERVER_CHECK_H
#define TV_SERVER_CHECK_H

#include "server/connection.h"
#include "server/evaluation.h"

/* Who asks, under which labels and rules. It outlives its checks. */
typedef struct origin {
    connection *connection;
    session *session;
    edition *rules;
} origin;

typedef struct answer {
    tv_bytes result; /* encoded, but for the next two */
    tensorvet_cache cache;
    bool is_recorded;
    tensorvet_verdict verdict;
} answer;

typedef struct check {
    list in_request;
    const origin *origin;
    evaluation evaluation;
    bool is_settled; /* with an error in its evaluation, or else an answer */
    answer answer;

    verdict *verdict;
    bool is_leader; /* it decides that verdict */
    void (*step)(void *);
    list in_waiting; /* among a verdict's followers, or its connection's resumable checks */
    ticket ticket;
    waiter waiter;
} check;

/* Answers and counts what the session has sent before, if that takes no allocation and no wait.
 * The answer is valid until the cache next changes. */
bool check_repeat(const origin *from, tv_bytes description, answer *given);

/* Whether the connection has room for another. If not, it is woken when it has. */
bool check_may_start(connection *caller);
/* NULL for want of memory. It is settled on return, or wakes its connection when it is. */
check *check_start(const origin *from, tv_bytes description);
/* Only a settled one. */
void check_free(check *self);

/* Starts over the checks whose wait has ended. Returns whether the turn has time left. */
bool checks_resume(connection *caller);

#endif
