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

static tv_outcome check_signature(tv_run *run) {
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
static tv_outcome give_up(tv_run *run, const tv_step *step, const tv_check *check, tv_value cause) {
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

/* True, false or missing. A need that is false outweighs one that is not decided. */
static inline tv_value meets_needs(tv_machine *machine, const tv_step *step) {
    tv_value all = tv_integer_value(true);
    for (size_t i = 0; i < step->needs.count; i++) {
        tv_value need = tv_run_code(machine, step->needs.at[i]);
        if (tv_is_missing(need) ? need.kind == TV_VALUE_ABSENT : !tv_is_true(machine, need))
            return tv_integer_value(false);
        if (tv_is_missing(need) && !tv_is_missing(all))
            all = need;
    }
    return all;
}

static tv_outcome run_checks(tv_run *run, const tv_step *step) {
    tv_machine *machine = &run->machine;
    for (const tv_check *check = step->checks.at; check < step->checks.at + step->checks.count;
         check++) {
        if (check->when) {
            tv_value applies = tv_run_code(machine, check->when);
            if (tv_is_missing(applies))
                return give_up(run, step, check, applies);
            if (!tv_is_true(machine, applies))
                continue;
        }
        tv_value holds = tv_run_code(machine, check->holds);
        if (tv_is_missing(holds))
            return give_up(run, step, check, holds);
        if (tv_is_true(machine, holds))
            continue;
        add_finding(run, (tv_finding){TV_FOUND_BROKEN, step->rule, level_of(machine, step),
                                      .check = check});
        return TV_BROKEN;
    }
    return TV_HELD;
}

/* `is_in_doubt` if a checkpoint above it was not decided. */
static tv_outcome run_rule(tv_run *run, const tv_step *step, bool is_in_doubt) {
    tv_machine *machine = &run->machine;
    /* A rule that does not apply needs nothing. But its `when` may rely on its needs, so a missing
     * value there counts only once they are met. */
    tv_value applies = step->when ? tv_run_code(machine, step->when) : tv_integer_value(true);
    if (!tv_is_missing(applies) && !tv_is_true(machine, applies))
        return TV_DOES_NOT_APPLY;
    tv_value is_ready = meets_needs(machine, step);
    if (tv_is_missing(is_ready))
        return give_up(run, step, NULL, applies.kind == TV_VALUE_ABSENT ? applies : is_ready);
    if (!is_ready.integer)
        return TV_SKIPPED;
    if (is_in_doubt)
        return give_up(run, step, NULL, unchecked);
    return tv_is_missing(applies) ? give_up(run, step, NULL, applies) : run_checks(run, step);
}

static void run_steps(tv_run *run, uint32_t revision_bit) {
    tv_machine *machine = &run->machine;
    const tv_step *steps = machine->program->steps.at;
    size_t count = machine->program->steps.count;
    bool is_excluded = false;
    bool is_in_doubt = false;
    for (uint32_t i = 0; i < count; i++) {
        const tv_step *step = &steps[i];
        tv_outcome outcome = TV_HELD;
        machine->step = i;
        if (is_excluded && step->kind != TV_STEP_EXCLUSION)
            return;
        if (step->needs_subject && machine->slots[step->subject].kind == TV_VALUE_ABSENT) {
            outcome = run->call->is_given[step->subject] ? TV_SKIPPED : TV_NO_SUBJECT;
        } else if (!(step->revisions & revision_bit)) {
            outcome = TV_DOES_NOT_APPLY;
        } else if (step->kind == TV_STEP_SIGNATURE) {
            outcome = check_signature(run);
        } else if (step->kind == TV_STEP_CHECKPOINT) {
            tv_value is_ready = meets_needs(machine, step);
            if (!tv_is_missing(is_ready) && !is_ready.integer)
                return;
            if (tv_is_missing(is_ready) && is_ready.kind != TV_VALUE_UNCHECKED)
                give_up(run, step, NULL, is_ready);
            is_in_doubt |= tv_is_missing(is_ready);
        } else {
            outcome = run_rule(run, step, is_in_doubt);
            is_excluded |= outcome == TV_BROKEN && step->kind == TV_STEP_EXCLUSION;
        }
        machine->outcomes[i] = (uint8_t)outcome;
    }
}

tv_run *tv_run_call(tv_arena *arena, const tv_call *call, tv_trace *trace) {
    const tv_program *program = call->program;
    tv_run *run = TV_NEW(arena, tv_run, 1);
    run->call = call;
    run->machine = (tv_machine){.arena = arena,
                                .context = call->context,
                                .program = program,
                                .slots = TV_NEW(arena, tv_value, program->slot_count),
                                .outcomes = TV_NEW(arena, uint8_t, program->steps.count),
                                .has_blocked = TV_NEW(arena, bool, program->steps.count),
                                .steps_left = tv_steps_for(call),
                                .trace = trace};
    memcpy(run->machine.slots, call->slots, program->defaults.count * sizeof(tv_value));
    size_t revisions = program->revisions.count;
    if (call->revision > revisions)
        add_signature_finding(run, TV_FOUND_REVISION);
    /* Rules that know no revision still say something; those of another revision do not. */
    if (call->revision <= revisions || !revisions)
        run_steps(run, revisions ? 1u << call->revision : 1);
    return run;
}
