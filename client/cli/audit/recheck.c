#include "cli/audit/recheck.h"

#include "cli/audit/readable_rows.h"
#include "service/request.h"
#include "wire/wire.h"

typedef struct {
    tv_arena *arena;
    const tv_rule_set *rules;
    const stored_verdict *stored;
    tv_rows readable;
    tv_bytes canonical;
    const tensorvet_result *then;
    const tensorvet_result *now;
    const char *subject;
} trial;

static void read_stored(void *argument) {
    trial *it = argument;
    const stored_verdict *stored = it->stored;
    it->canonical = verified_description(it->arena, stored);
    it->then = tv_decode_result(it->arena, stored->result);
    if (memcmp(it->then->key, stored->key.at, stored->key.size) != 0)
        tv_raise(it->arena, TENSORVET_MALFORMED, "the stored result belongs to another key");
    if (!tv_equal(tv_verdict_name(it->then->verdict), stored->verdict))
        tv_raise(it->arena, TENSORVET_MALFORMED,
                 "the record says %s, but the stored result says %s", stored->verdict,
                 tv_verdict_name(it->then->verdict));
}

static void compare_rows(void *argument) {
    trial *it = argument;
    /* Without the canonical bytes, which it would only compress. */
    tv_request request = {.description = tv_decode_description(it->arena, it->canonical),
                          .canonical = {"", 0}};
    require_readable_rows(it->arena, it->readable,
                          tv_record_prepare(it->arena, &request, it->then));
}

static void decide(void *argument) {
    trial *it = argument;
    const tv_request *request = tv_prepare(it->arena, it->rules, it->canonical);
    const tv_description *description = request->description;
    it->subject =
        description->kind == TV_KIND_OP ? description->op->type : tv_kind_name(description->kind);
    it->now = tv_decide(it->arena, request, NULL);
}

/* NULL, or why the step failed. */
static const char *failure_of(void (*step)(void *), trial *it) {
    tv_error error;
    if (tv_try(it->arena, step, it, &error))
        return NULL;
    if (error.code == TENSORVET_NO_MEMORY)
        tv_raise(it->arena, error.code, "%s", error.message);
    return tv_format(it->arena, "%s", error.message);
}

static bool has_failed(const tensorvet_result *result, const tensorvet_tally *tally) {
    for (size_t i = 0; i < result->tally_count; i++)
        if (result->tallies[i]->severity == tally->severity &&
            tv_equal(result->tallies[i]->rule, tally->rule))
            return true;
    return false;
}

static const char *rules_only_in(tv_arena *arena, const tensorvet_result *result,
                                 const tensorvet_result *other) {
    tv_buffer ids = {.arena = arena};
    for (size_t i = 0; i < result->tally_count; i++)
        if (!has_failed(other, result->tallies[i]))
            tv_append_format(&ids, "%s%s", ids.size ? " " : "", result->tallies[i]->rule);
    return ids.size ? tv_buffer_string(&ids) : NULL;
}

static const char *chief_message(const tensorvet_result *result) {
    const tensorvet_diagnostic *chief = NULL;
    for (size_t i = 0; result->verdict != TENSORVET_VALID && i < result->diagnostic_count; i++)
        if (!chief || result->diagnostics[i]->severity > chief->severity)
            chief = result->diagnostics[i];
    return chief ? chief->message : NULL;
}

static bool is_as_stored(const trial *it) {
    tv_buffer encoded = {.arena = it->arena};
    tv_encode_result(&encoded, it->now);
    return encoded.size == it->stored->result.size &&
           memcmp(encoded.at, it->stored->result.at, encoded.size) == 0;
}

recheck recheck_verdict(tv_arena *arena, const tv_rule_set *rules, const stored_verdict *stored,
                        tv_rows readable) {
    trial it = {arena, rules, stored, readable};
    const char *failure = failure_of(read_stored, &it);
    if (failure || (failure = failure_of(compare_rows, &it)))
        return (recheck){RECHECK_CORRUPT, .message = failure};
    if ((failure = failure_of(decide, &it)))
        return (recheck){RECHECK_CHANGED, it.subject, "error", .message = failure};

    recheck found = {it.now->verdict == it.then->verdict ? RECHECK_SAME : RECHECK_CHANGED,
                     it.subject,
                     tv_verdict_name(it.now->verdict),
                     rules_only_in(arena, it.now, it.then),
                     rules_only_in(arena, it.then, it.now),
                     chief_message(it.now)};
    if (memcmp(it.now->rules_digest, stored->rules_digest.at, stored->rules_digest.size) == 0 &&
        !is_as_stored(&it)) {
        found.outcome = RECHECK_CORRUPT;
        found.message = "the same rules give another result than the stored one";
    }
    return found;
}
