/* A CheckRequest. Its descriptions are checked a window at a time, over as many turns as that
 * takes, and its reply grows as their results come in. */
#ifndef TV_SERVER_REQUEST_H
#define TV_SERVER_REQUEST_H

#include "server/connection.h"

/* `body` lies in the frame, whose storage this may take. False if the request gets no further. */
bool request_begin(connection *caller, frame *call, tv_bytes body, tv_error *error);

/* Takes a connection's requests as far as its turn allows, and queues the finished replies. */
void requests_advance(connection *caller);

#endif
