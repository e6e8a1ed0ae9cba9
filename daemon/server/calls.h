/* Opens a frame's envelope, and answers the call or starts on it. */
#ifndef TV_SERVER_CALLS_H
#define TV_SERVER_CALLS_H

#include "server/connection.h"

/* May take the frame's storage. */
void answer_call(connection *caller, frame *call);

#endif
