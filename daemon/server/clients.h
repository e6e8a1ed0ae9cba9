/* The connections together, and what they share: the descriptors, the loop's time, and memory.
 *
 * Memory. While all connections together hold less than the limit, any may grow. Beyond it, each
 * may grow to an allowance, which is always enough for an op. Of those that need more, one at a
 * time is favoured and may finish what it has begun. Whoever holds much and stalls is soon dropped.
 */
#ifndef TV_SERVER_CLIENTS_H
#define TV_SERVER_CLIENTS_H

#include <uv.h>

#include "core/error.h"
#include "server/list.h"

struct connection;
struct server;

enum {
    TICK_MS = 250,
    ALLOWANCE_BYTES = 32 << 10,
    READ_BYTES = 64 << 10,
};

typedef struct clients {
    struct server *server;
    uv_poll_t listener;
    int listener_descriptor;
    bool is_accepting;
    list open;
    size_t count;
    size_t limit;
    size_t live_count; /* also those that are closed, and whose checks have yet to come back */
    list ready;        /* for a turn */
    list starved;      /* of memory */
    struct connection *favoured;
    size_t held;
    size_t held_limit;
    unsigned complaints; /* logged since the last tick */
    uint8_t input[READ_BYTES];
} clients;

/* Fits the connection limit to the descriptor limit. */
bool clients_init(clients *self, struct server *owner, tv_error *error);
bool clients_listen(clients *self, int descriptor, tv_error *error);

/* Gives each ready connection one turn. True if some are ready again. */
bool clients_take_turns(clients *self);
/* Call it every TICK_MS. */
void clients_tick(clients *self);
/* Takes no more connections, and no more bytes than have been sent. */
void clients_stop(clients *self, bool serves_waiting);
void clients_drop_all(clients *self);

static inline bool clients_are_short_of_memory(const clients *self) {
    return self->held >= self->held_limit;
}

/* Whether it may take more memory. If not, it is woken when it may. */
bool clients_allow_growth(clients *self, struct connection *asking);
/* Takes a connection that is closing off the books. */
void clients_forget(clients *self, struct connection *closed);
/* Logs and counts that a connection is dropped, in a way that cannot flood the log. */
void clients_complain(clients *self, const struct connection *dropped, const tv_error *cause);

#endif
