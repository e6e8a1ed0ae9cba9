/* The daemon's places in the file system: its locks, its listening socket, and who may use them. */
#ifndef TV_SERVER_PREMISES_H
#define TV_SERVER_PREMISES_H

#include <limits.h>
#include <sys/types.h>

#include "core/error.h"
#include "server/options.h"

typedef struct premises {
    char socket_path[PATH_MAX];
    char database_path[PATH_MAX];
    bool has_group;
    gid_t group;
    int socket_lock;
    int database_lock;
    int listener;
    bool is_inherited; /* the socket is the service manager's, and outlives the daemon */
    bool is_bound;
} premises;

/* Settles the paths and takes the locks. Release it whether or not this succeeds. */
bool premises_claim(premises *self, const options *chosen, tv_error *error);
/* The last step of starting: whoever can connect may count on an answer. */
bool premises_listen(premises *self, tv_error *error);
/* Removes the socket's name, if the daemon made it. */
void premises_unpublish(premises *self);
void premises_release(premises *self);

#endif
