/* The rules in force, and reloading them. A request keeps the edition that it arrived under. */
#ifndef TV_SERVER_RULES_H
#define TV_SERVER_RULES_H

#include "server/worker.h"
#include "store/store.h"

typedef struct edition {
    tv_rule_set *set;
    tv_run *run; /* until the store takes it */
    /* Memos are per generation. Verdicts go by key, so a reload leaves those of the other ops. */
    uint64_t generation;
    size_t references;
} edition;

typedef struct rulebook {
    const char *directory; /* of the site's rule files, or NULL */
    edition *current;
    tv_store *store; /* set it before the first reload */
    worker loader;
    bool is_reload_due;
    edition *loaded; /* these two are the loader's while it runs */
    tv_error load_error;
    tv_error fault; /* why the last reload failed, if it did */
    uint64_t reload_count;
    uint64_t failed_reload_count;
} rulebook;

bool rulebook_open(rulebook *self, const char *directory, uv_loop_t *loop, tv_error *error);
/* Reads the files again, off the loop. If they are faulty, the current edition stays. */
void rulebook_reload(rulebook *self);
/* The loader must be idle. */
void rulebook_close(rulebook *self);

edition *edition_hold(edition *held);
void edition_release(edition *released);
tv_run *edition_take_run(edition *self);

#endif
