#include "server/rules.h"

#include <stdlib.h>

#include "core/limits.h"
#include "host/files.h"
#include "server/log.h"

edition *edition_hold(edition *held) {
    held->references++;
    return held;
}

void edition_release(edition *released) {
    if (!released || --released->references)
        return;
    tv_run_free(released->run);
    tv_rule_set_free(released->set);
    free(released);
}

tv_run *edition_take_run(edition *self) {
    tv_run *run = self->run;
    self->run = NULL;
    return run;
}

typedef struct {
    tv_arena arena;
    const char *directory;
    edition *made;
} loading;

static void fill_edition(void *argument) {
    loading *job = argument;
    edition *made = job->made;
    tv_text_files site =
        job->directory ? tv_read_rule_files(&job->arena, job->directory) : (tv_text_files){0};
    tv_error error;
    made->set = tv_rule_set_new(site, &error);
    made->run = made->set ? tv_run_new(made->set, site, &error) : NULL;
    if (!made->run)
        tv_raise(&job->arena, error.code, "%s", error.message);
}

static edition *load_edition(const char *directory, tv_error *error) {
    loading job = {tv_arena_make(TV_MAX_RULE_SET_BYTES), directory, malloc(sizeof(edition))};
    if (!job.made) {
        tv_fail(error, TENSORVET_NO_MEMORY, "out of memory");
        return NULL;
    }
    *job.made = (edition){.references = 1};
    if (!tv_try(&job.arena, fill_edition, &job, error)) {
        edition_release(job.made);
        job.made = NULL;
    }
    tv_arena_free(&job.arena);
    return job.made;
}

bool rulebook_open(rulebook *self, const char *directory, uv_loop_t *loop, tv_error *error) {
    *self = (rulebook){.directory = directory};
    self->current = load_edition(directory, error);
    return self->current &&
           (!directory || worker_start(&self->loader, loop, "rules", false, error));
}

static void load(void *argument) {
    rulebook *self = argument;
    self->loaded = load_edition(self->directory, &self->load_error);
}

static void adopt(rulebook *self, edition *loaded) {
    const uint8_t *digest = tv_rule_set_digest(loaded->set);
    bool is_new =
        memcmp(digest, tv_rule_set_digest(self->current->set), TENSORVET_DIGEST_SIZE) != 0;
    char digits[2 * TENSORVET_DIGEST_SIZE + 1];
    tv_hex(digest, TENSORVET_DIGEST_SIZE, digits);
    log_event(LOG_LEVEL_INFO, "rules_reloaded", "%s rules %s from %s", is_new ? "new" : "the same",
              digits, self->directory);
    if (is_new)
        tv_store_add_run(self->store, edition_take_run(loaded));
    loaded->generation = self->current->generation + is_new;
    edition_release(self->current);
    self->current = loaded;
    self->fault.code = TENSORVET_OK;
    self->reload_count++;
}

static void finish_reload(void *argument) {
    rulebook *self = argument;
    if (self->loaded) {
        adopt(self, self->loaded);
    } else {
        tv_fail(&self->fault, self->load_error.code,
                "the rules could not be reloaded, so the earlier ones stay in force: %s",
                self->load_error.message);
        log_event(LOG_LEVEL_ERROR, "rules_refused", "%s", self->fault.message);
        self->failed_reload_count++;
    }
    if (self->is_reload_due)
        rulebook_reload(self);
}

void rulebook_reload(rulebook *self) {
    /* A load that is under way may have missed the change that this signal is about. */
    self->is_reload_due = self->loader.is_busy;
    if (!self->directory)
        log_event(LOG_LEVEL_INFO, "reload_ignored", "there is nothing to reload without --rules");
    else if (!self->loader.is_busy)
        worker_run(&self->loader, load, finish_reload, self);
}

void rulebook_close(rulebook *self) {
    worker_stop(&self->loader);
    edition_release(self->current);
}
