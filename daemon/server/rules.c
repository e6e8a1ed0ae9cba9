#include "server/rules.h"

#include <stdlib.h>

#include "host/files.h"
#include "server/log.h"

edition *edition_hold(edition *held) {
    held->references++;
    return held;
}

void edition_release(edition *released) {
    if (!released || --released->references)
        return;
    tv_rule_set_free(released->set);
    free(released);
}

static edition *load_edition(const char *directory, tv_error *error) {
    tv_rule_set *set = tv_load_rules(directory, error);
    if (!set)
        return NULL;
    edition *loaded = malloc(sizeof *loaded);
    if (!loaded) {
        tv_rule_set_free(set);
        tv_fail(error, TENSORVET_NO_MEMORY, "out of memory");
        return NULL;
    }
    *loaded = (edition){.set = set, .references = 1};
    return loaded;
}

bool rulebook_open(rulebook *self, const char *directory, uv_loop_t *loop, recorder *notified,
                   tv_error *error) {
    *self = (rulebook){.directory = directory, .recorder = notified};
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
        recorder_note_rules(self->recorder, digest);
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
