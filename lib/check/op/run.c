#include "check/op/run.h"

#include "check/op/limits.h"

static const tv_value unchecked = {.kind = TV_VALUE_UNCHECKED};

uint64_t tv_steps_for(const tv_call *call) {
    return TV_RUN_STEPS + (uint64_t)TV_RUN_STEPS_PER_ENTRY * call->entries;
}

static void add_finding(tv_run *run, tv_finding finding) {
    finding.step = run->machine.step;
    TV_PUSH(run->machine.arena, run->findings, finding);
}

static void add_signature_finding(tv_run *run, tv_finding_kind kind) {
    const tv_rule *rule = &run->call->program->source.rules.at[kind];
    add_finding(run, (tv_finding){kind, rule, rule->level});
}

static __attribute__((noinline)) tv_outcome check_signature(tv_run *run) {
    if (run->call->strays.count)
        add_signature_finding(run, TV_FOUND_STRAYS);
    if (run->call->mistyped.count)
        add_signature_finding(run, TV_FOUND_MISTYPED);
    if (!run->call->missing.count)
        return TV_HELD;
    add_signature_finding(run, TV_FOUND_MISSING);
    return TV_BROKEN;
}

static tv_level level_of(tv_machine *machine, const tv_step *step) {
    for (size_t i = 0; i < step->levels.count; i++) {
        tv_value applies = tv_run_code(machine, step->levels.at[i].condition);
        if (!tv_is_missing(applies) && tv_is_true(machine, applies))
            return step->levels.at[i].level;
    }
    return step->rule->level;
}

/* The outcome of a step that met a missing value. */
static __attribute__((cold, noinline)) tv_outcome give_up(tv_run *run, const tv_step *step,
                                                          const tv_check *check, tv_value cause) {
    if (cause.kind == TV_VALUE_ABSENT)
        return TV_SKIPPED;
    tv_finding finding = {TV_FOUND_UNDECIDED, &tv_op_engine_rules.at[TV_OP_UNDECIDED], TV_LEVEL_GAP,
                          .check = check, .cause = cause};
    if (cause.kind == TV_VALUE_UNLISTED) {
        finding.kind = TV_FOUND_UNLISTED;
        finding.rule = &tv_op_engine_rules.at[TV_OP_NO_VALUES];
    }
    bool is_harmless =
        cause.kind == TV_VALUE_UNCHECKED || (cause.kind == TV_VALUE_UNLISTED && step->rule &&
                                             (run->call->program->passes_without_values ||
                                              level_of(&run->machine, step) == TV_LEVEL_WARNING));
    add_finding(run, is_harmless ? (tv_finding){TV_FOUND_UNCHECKED} : finding);
    return TV_NOT_DECIDED;
}

static __attribute__((cold, noinline)) tv_outcome break_rule(tv_run *run, const tv_step *step,
                                                             const tv_check *check) {
    add_finding(run, (tv_finding){TV_FOUND_BROKEN, step->rule, level_of(&run->machine, step),
                                  .check = check});
    if (step->kind == TV_STEP_EXCLUSION) {
        while (step < run->end && step->kind == TV_STEP_EXCLUSION)
            step++;
        run->end = step;
    }
    return TV_BROKEN;
}

typedef enum {
    NO,
    YES,
    NO_ANSWER
} answer;

static __attribute__((noinline)) answer answer_from(tv_machine *machine, tv_value truth,
                                                    tv_value *cause) {
    if (!tv_is_missing(truth))
        return tv_is_true(machine, truth) ? YES : NO;
    *cause = truth;
    return NO_ANSWER;
}

/* Sets `*cause` if there is no answer. */
static inline __attribute__((always_inline)) answer ask(tv_machine *machine,
                                                        const tv_code *condition, tv_value *cause) {
    tv_value truth = tv_run_code(machine, condition);
    return tv_is_plain(truth) ? (answer)truth.integer : answer_from(machine, truth, cause);
}

/* A need that is false outweighs one without an answer, and a fault outweighs other causes. */
static inline __attribute__((always_inline)) answer
meets_needs(tv_machine *machine, const tv_step *step, tv_value *cause) {
    answer all = YES;
    for (size_t i = 0; i < step->needs.count; i++) {
        const tv_code *code = step->needs.at[i];
        if (code->opcode == TV_CODE_PASSED && code->step_count == 1 &&
            machine->outcomes[code->first_step] == TV_HELD)
            continue;
        tv_value missing;
        missing.kind = TV_VALUE_ABSENT;
        answer need = ask(machine, code, &missing);
        if (need == YES)
            continue;
        if (need == NO || missing.kind == TV_VALUE_ABSENT)
            return NO;
        if (all == YES || missing.kind > cause->kind)
            *cause = missing;
        all = NO_ANSWER;
    }
    return all;
}

static inline __attribute__((always_inline)) tv_outcome run_checks(tv_run *run,
                                                                   const tv_step *step) {
    tv_machine *machine = &run->machine;
    const tv_check *check = step->checks.at;
    tv_value cause;
    for (size_t left = step->checks.count;; check++) {
        answer applies = check->when ? ask(machine, check->when, &cause) : YES;
        answer holds = applies == YES  ? ask(machine, check->holds, &cause)
                       : applies == NO ? YES
                                       : NO_ANSWER;
        if (holds != YES)
            return holds == NO ? break_rule(run, step, check) : give_up(run, step, check, cause);
        if (!--left)
            return TV_HELD;
    }
}

static inline __attribute__((always_inline)) tv_outcome run_rule(tv_run *run, const tv_step *step) {
    tv_machine *machine = &run->machine;
    /* A rule that does not apply needs nothing. But its `when` may rely on its needs, so a missing
     * value there counts only once they are met. */
    tv_value unclear = {0};
    answer applies = step->when ? ask(machine, step->when, &unclear) : YES;
    if (applies == NO)
        return TV_DOES_NOT_APPLY;
    tv_value cause = {0};
    answer is_ready = meets_needs(machine, step, &cause);
    if (is_ready == NO)
        return TV_SKIPPED;
    if (applies == YES && is_ready == YES && !run->is_in_doubt)
        return run_checks(run, step);
    if (is_ready == YES)
        cause = run->is_in_doubt ? unchecked : unclear;
    bool is_about_nothing = applies == NO_ANSWER && unclear.kind == TV_VALUE_ABSENT;
    return is_about_nothing ? TV_SKIPPED : give_up(run, step, NULL, cause);
}

static __attribute__((noinline)) tv_outcome pass_checkpoint(tv_run *run, const tv_step *step) {
    tv_value cause = unchecked;
    answer is_ready = meets_needs(&run->machine, step, &cause);
    if (is_ready == NO)
        run->end = step + 1;
    if (is_ready != NO_ANSWER)
        return TV_HELD;
    run->is_in_doubt = true;
    return give_up(run, step, NULL, cause);
}

static __attribute__((noinline)) void run_steps(tv_run *run, uint32_t revision_bit) {
    tv_machine *machine = &run->machine;
    const tv_value *slots = machine->slots;
    const tv_step *step = machine->program->steps.at;
    run->end = step + machine->program->steps.count;
    uint8_t *outcomes = machine->outcomes;
    for (uint32_t i = 0; step < run->end; step++, i++) {
        if (slots[step->gate].kind == TV_VALUE_ABSENT) {
            outcomes[i] = step->if_absent;
            continue;
        }
        machine->step = i;
        outcomes[i] = (uint8_t)(!(step->revisions & revision_bit) ? TV_DOES_NOT_APPLY
                                : step->kind <= TV_STEP_EXCLUSION ? run_rule(run, step)
                                : step->kind == TV_STEP_SIGNATURE ? check_signature(run)
                                                                  : pass_checkpoint(run, step));
    }
}

tv_run *tv_run_call(tv_arena *arena, const tv_call *call, tv_trace *trace) {
    const tv_program *program = call->program;
    tv_run *run = TV_NEW(arena, tv_run, 1);
    run->call = call;
    run->machine = (tv_machine){
        .arena = arena,
        .context = call->context,
        .program = program,
        .slots = tv_reserve(arena, NULL, &(size_t){0}, program->slot_count, sizeof(tv_value)),
        .outcomes = TV_NEW(arena, uint8_t, program->steps.count),
        .has_blocked = TV_NEW(arena, bool, program->steps.count),
        .steps_left = tv_steps_for(call),
        .trace = trace};
    memcpy(run->machine.slots, call->slots, program->defaults.count * sizeof(tv_value));
    memset(run->machine.slots + program->defaults.count, 0,
           (program->slot_count - program->defaults.count) * sizeof(tv_value));
    size_t revisions = program->revisions.count;
    if (call->revision > revisions)
        add_signature_finding(run, TV_FOUND_REVISION);
    /* Rules that know no revision still say something; those of another revision do not. */
    if (call->revision <= revisions || !revisions)
        run_steps(run, revisions ? 1u << call->revision : 1);
    return run;
}
