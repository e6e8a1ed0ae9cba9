/* From the prover's answers to diagnostics. */
#include <inttypes.h>

#include "check/access/access.h"

const char *const tv_field_names[TV_FIELD_COUNT] = {"offset",    "shape",      "valid_shape",
                                                    "raw_shape", "cell_shape", "stride_shape"};

static bool is_selected(const tv_judge *judge, tv_access_rule rule) {
    return !judge->selected || judge->selected[rule];
}

void tv_leave_out(tv_judge *judge, tv_access_rule rule) {
    if (is_selected(judge, rule))
        tv_report_not_checked(judge->context, tv_access_rules.at[rule].id);
}

tensorvet_diagnostic *tv_find(tv_judge *judge, tv_access_rule rule) {
    /* A graph that selects a rule cannot be valid without its proof. */
    if (!is_selected(judge, rule) && rule != TV_RULE_UNPROVEN)
        return NULL;
    const tv_rule *row = &tv_access_rules.at[rule];
    tensorvet_diagnostic *diagnostic = tv_report(judge->context, row, row->level);
    TV_PUSH(judge->context->arena, judge->findings, (tv_finding){rule, diagnostic});
    return diagnostic;
}

void tv_stop(tv_judge *judge, tv_access_rule rule) {
    const tv_rule *row = &tv_access_rules.at[rule];
    if (is_selected(judge, rule)) {
        tv_report_blocked(judge->context, row);
        return;
    }
    tensorvet_diagnostic *diagnostic = tv_find(judge, TV_RULE_UNPROVEN);
    if (!diagnostic)
        return;
    diagnostic->path = "symbols";
    diagnostic->message =
        tv_format(judge->context->arena,
                  "nothing was proved, because %s fails, which is not selected", row->id);
    diagnostic->hint = "select all of access, to see the fault";
}

const char *tv_entry_path(const tv_judge *judge, tv_field field, size_t axis) {
    return tv_format(judge->context->arena, "access.%s[%zu]", tv_field_names[field], axis);
}

int64_t tv_entry_value(const tv_judge *judge, tv_field field, size_t axis) {
    int64_t value;
    tv_evaluate(judge->domain->terms, tv_box_term(judge, field, axis), &value);
    return value;
}

const char *tv_entry_text(const tv_judge *judge, tv_field field, size_t axis) {
    tv_arena *arena = judge->context->arena;
    const char *value = tv_format(arena, "%" PRId64, tv_entry_value(judge, field, axis));
    const char *expression = judge->box->at[field][axis]->dim.expression;
    if (!expression || tv_equal(expression, value))
        return value;
    return tv_format(arena, "%s (%s)", value, tv_excerpt(arena, expression));
}

tv_symbol_numbers tv_box_symbols(const tv_judge *judge, unsigned axes) {
    tv_symbol_numbers symbols = {0};
    for (tv_field field = 0; field < TV_FIELD_COUNT; field++) {
        for (size_t axis = 0; axis < judge->box->rank; axis++) {
            const tv_entry *entry = judge->box->at[field][axis];
            for (size_t i = 0; entry && axes >> axis & 1 && i < entry->named.count; i++)
                TV_PUSH(judge->context->arena, symbols, entry->named.at[i]);
        }
    }
    return symbols;
}

void tv_report_undecided(tv_judge *judge, const char *path, const char *goal) {
    tensorvet_diagnostic *diagnostic = tv_find(judge, TV_RULE_UNPROVEN);
    if (!diagnostic)
        return;
    diagnostic->path = path;
    diagnostic->message =
        tv_format(judge->context->arena,
                  "cannot prove that %s: the proof is beyond its budget of steps", goal);
}

void tv_finish_at_point(const tv_judge *judge, tensorvet_diagnostic *diagnostic,
                        const char *unproven_goal) {
    tv_arena *arena = judge->context->arena;
    const char *point = tv_witness_text(arena, diagnostic);
    if (unproven_goal)
        diagnostic->message = tv_format(arena, "cannot prove that %s: if %s can occur, %s",
                                        unproven_goal, point, diagnostic->message);
    else if (*point)
        diagnostic->message = tv_format(arena, "at %s: %s", point, diagnostic->message);
}

/* That no entry has a fault: one that does is not equal to itself. */
static tv_term is_defined(const tv_judge *judge) {
    tv_terms *terms = judge->domain->terms;
    tv_term all = TV_TRUE;
    for (tv_field field = 0; field < TV_FIELD_COUNT; field++) {
        for (size_t axis = 0; judge->box->at[field][0] && axis < judge->box->rank; axis++) {
            tv_term term = tv_box_term(judge, field, axis);
            if (tv_may_fault(judge->solver, term, TV_ANY_FAULT))
                all = tv_term_and(terms, all, tv_term_binary(terms, TV_OP_EQUAL, term, term));
        }
    }
    return all;
}

/* Asks about the other entries only if need be, because their free symbols then matter too. */
static tv_solution solve_where_defined(const tv_judge *judge, tv_term broken) {
    tv_terms *terms = judge->domain->terms;
    tv_solution solution = tv_solve(judge->solver, broken);
    if (solution.answer != TV_POINT)
        return solution;
    tv_term defined = is_defined(judge);
    int64_t value;
    tv_evaluate_at(terms, solution.point);
    if (!tv_evaluate(terms, defined, &value))
        return solution;
    return tv_solve(judge->solver, tv_term_and(terms, defined, broken));
}

/* `doubtful_axes` is 0 if the point is certain to occur. */
static void report_point(tv_judge *judge, const tv_claim *claim, size_t axis, const int64_t *point,
                         unsigned doubtful_axes) {
    tensorvet_diagnostic *diagnostic =
        tv_find(judge, doubtful_axes ? TV_RULE_UNPROVEN : claim->rule);
    if (!diagnostic)
        return;
    tv_symbol_numbers named = tv_box_symbols(judge, TV_ALL_AXES);
    /* A graph has many symbols that one access has nothing to do with. */
    if (judge->selected)
        tv_set_witness_of(judge->domain, point, named, diagnostic);
    else
        tv_set_witness(judge->domain, point, diagnostic);
    tv_evaluate_at(judge->domain->terms, point);
    claim->describe(judge, axis, diagnostic);
    tv_finish_at_point(judge, diagnostic, doubtful_axes ? claim->goal : NULL);
    if (doubtful_axes)
        diagnostic->hint = tv_missing_facts(
            judge, claim->rule == TV_RULE_OUT_OF_BOUNDS ? doubtful_axes : 0, named);
}

/* Doubt about a mere warning does not make the verdict unknown. */
static bool needs_proof(const tv_judge *judge, const tv_claim *claim) {
    const tv_rule *rule = &tv_access_rules.at[claim->rule];
    return rule->level == TV_LEVEL_ERROR ||
           tv_severity_of(judge->context, rule, rule->level) == TENSORVET_SEVERITY_ERROR;
}

bool tv_judge_claim(tv_judge *judge, const tv_claim *claim) {
    if (!is_selected(judge, claim->rule))
        return false;
    unsigned doubtful_axes = 0;
    bool is_decided = true;
    for (size_t axis = 0; axis < claim->axis_count; axis++) {
        tv_solution solution = solve_where_defined(judge, claim->broken[axis]);
        if (solution.answer == TV_POINT &&
            (!solution.rests_on_free || !needs_proof(judge, claim))) {
            report_point(judge, claim, axis, solution.point, 0);
            return true;
        }
        is_decided &= solution.answer != TV_UNDECIDED;
        doubtful_axes |= (unsigned)(solution.answer == TV_POINT) << axis;
    }
    if (doubtful_axes) {
        /* Asked again, because each query overwrites the point. */
        size_t axis = (size_t)__builtin_ctz(doubtful_axes);
        tv_solution candidate = solve_where_defined(judge, claim->broken[axis]);
        if (candidate.answer == TV_POINT) {
            report_point(judge, claim, axis, candidate.point, doubtful_axes);
            return true;
        }
    }
    if (is_decided && !doubtful_axes)
        return false;
    if (needs_proof(judge, claim))
        tv_report_undecided(judge, "access", claim->goal);
    else
        tv_leave_out(judge, claim->rule);
    return false;
}
