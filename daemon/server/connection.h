/* One client's socket. It does its work in short turns: when its socket is ready, and when it has
 * been woken because something that it waited for has happened. */
#ifndef TV_SERVER_CONNECTION_H
#define TV_SERVER_CONNECTION_H

#include "server/frame_reader.h"
#include "server/server.h"

typedef enum holder_level {
    BY_USER,
    BY_PROCESS,
    HOLDER_LEVELS
} holder_level;

typedef struct connection {
    server *server;
    credentials peer;
    session *session; /* NULL before the handshake */
    uv_poll_t poll;
    int descriptor;
    int events;
    byte_queue unread; /* received, and put off to a later turn */
    frame_reader reader;
    byte_queue unsent;
    uint64_t turn_start_ns;
    bool has_input_ended;
    /* Once it is closed, it lives on until its handle has closed and its checks have come back. */
    atomic_bool is_closed;
    bool is_handle_closed;

    list requests;
    size_t request_count;
    size_t check_count;
    size_t checks_in_lanes;
    list resumable_checks;
    size_t request_bytes; /* memory in requests; and in their checks and replies */
    size_t answer_bytes;

    /* For clients.c. */
    list in_clients;
    list in_ready;
    list in_starved;
    size_t *tallies[HOLDER_LEVELS];
    size_t held; /* its part of clients.held, as of its last turn */
    uint64_t active_ms;
    uint64_t stalled_ms;
    size_t moved_bytes;
} connection;

/* NULL for want of memory; the descriptor is then still the caller's. */
connection *connection_open(server *owner, int descriptor, credentials peer);
/* Tells a client that gets no connection why, and closes the descriptor. */
void connection_turn_away(int descriptor, const tv_error *cause);

void connection_wake(connection *self);
/* May free it. */
void connection_take_turn(connection *self);
/* False if the turn is over. Another will then follow. */
bool connection_has_time(connection *self);

/* Queue a frame. Without memory for it, they close the connection. */
void connection_send(connection *self, uint32_t id, uint32_t tag, const pb_msgdesc_t *fields,
                     const void *message);
void connection_send_error(connection *self, uint32_t id, const tv_error *error);

/* Sends the error, takes no more frames, and closes when the earlier ones are answered. */
void connection_refuse(connection *self, uint32_t id, const tv_error *error);
/* Closes now, and says why if the socket has room. */
void connection_drop(connection *self, const tv_error *cause);
/* For a client that has gone while nothing was being read or written. True if it has. */
bool connection_close_if_abandoned(connection *self);

/* The memory that it could give back by finishing what it has begun. */
size_t connection_holding(const connection *self);
/* Whether so much is unsent that no more work should start. Sending some of it gives a turn. */
bool connection_is_backed_up(const connection *self);
bool connection_is_idle(const connection *self);
/* What the daemon waits for the client to do, or NULL. */
const char *connection_awaited(const connection *self);

#endif
