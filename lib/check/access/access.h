/* What the parts of the access checker share. An access is a box read or written in a buffer.
 *
 * Each rule becomes a term that is true where the rule is broken, and the prover looks for such a
 * point. An access of constants takes the same way: its terms just fold. */
#ifndef TV_CHECK_ACCESS_ACCESS_H
#define TV_CHECK_ACCESS_ACCESS_H

#include "check/families.h"
#include "expr/solve.h"

enum {
    TV_ACCESS_RANK = 6,
    TV_ALL_AXES = (1 << TV_ACCESS_RANK) - 1,
    TV_CELL_RANK = 5,
    TV_CELL_TABLE_LIMIT = 20000000
};

/* Positions in tv_access_rules. */
typedef enum tv_access_rule {
    TV_RULE_RANK,
    TV_RULE_EXPRESSION,
    TV_RULE_DIVISION_BY_ZERO,
    TV_RULE_OVERFLOW,
    TV_RULE_POINTS_LEFT_OUT,
    TV_RULE_EMPTY_DOMAIN,
    TV_RULE_OUT_OF_BOUNDS,
    TV_RULE_UNPROVEN,
    TV_RULE_UNKNOWN_EXTENT,
    TV_RULE_VALID_EXCEEDS_SHAPE,
    TV_RULE_CELL_NOT_READY,
    TV_RULE_CELL_TABLE_SIZE,
    TV_RULE_CELL_OUT_OF_TABLE,
    TV_ACCESS_RULE_COUNT
} tv_access_rule;

typedef enum tv_field {
    TV_OFFSET,
    TV_SHAPE,
    TV_VALID_SHAPE,
    TV_RAW_SHAPE,
    TV_CELL_SHAPE,
    TV_STRIDE_SHAPE,
    TV_FIELD_COUNT
} tv_field;

extern const char *const tv_field_names[TV_FIELD_COUNT];

/* One dim, read. */
typedef struct tv_entry {
    tv_dim dim;
    tv_dim_term value;
    tv_symbol_numbers named;
    tv_expr_error error;
} tv_entry;

typedef struct tv_box_terms {
    size_t rank;
    tv_field extent; /* the field that is checked: valid_shape if it is given, else shape */
    const tv_entry *at[TV_FIELD_COUNT][TV_ACCESS_RANK]; /* NULL in a field that is not given */
} tv_box_terms;

typedef struct tv_finding {
    tv_access_rule rule;

    tensorvet_diagnostic *diagnostic; /* NULL if it was dropped */
} tv_finding;

typedef struct tv_judge {
    tv_context *context;
    const bool *selected; /* by rule, in a graph; NULL for a single access */
    tv_domain *domain;
    tv_solver *solver;
    const tv_box_terms *box;
    TV_VECTOR(tv_finding) findings;
    bool has_left_out_points;
    /* advice.c's own, made when first needed. */
    int64_t *origin; /* a 0 for each symbol */
    tv_symbol_numbers unbounded;
} tv_judge;

static inline tv_term tv_box_term(const tv_judge *judge, tv_field field, size_t axis) {
    return judge->box->at[field][axis]->value.term;
}

/* access.c */

/* tv_check_access(), for tests that switch the prover's fast paths off. */
void tv_judge_access(tv_context *context, bool has_fast_paths);

/* judge.c */

/* Reports a failure and adds it to the findings. NULL if there is no diagnostic to fill in. */
tensorvet_diagnostic *tv_find(tv_judge *judge, tv_access_rule rule);
/* Says that a failure of this rule ends the check of an access. */
void tv_stop(tv_judge *judge, tv_access_rule rule);
/* Lists the rule as not checked. */
void tv_leave_out(tv_judge *judge, tv_access_rule rule);
/* "access.offset[1]" */
const char *tv_entry_path(const tv_judge *judge, tv_field field, size_t axis);
/* An entry's value at the point of tv_evaluate(). */
int64_t tv_entry_value(const tv_judge *judge, tv_field field, size_t axis);
/* "128 (i * 64)", or "128" */
const char *tv_entry_text(const tv_judge *judge, tv_field field, size_t axis);

/* A rule that is about one axis at a time, or about the whole access if `axis_count` is 1. */
typedef struct tv_claim {
    tv_access_rule rule;
    const char *goal; /* what could not be proved: "the access is in bounds" */
    size_t axis_count;
    /* Gives the path and the message for the point of tv_evaluate(). */
    void (*describe)(const tv_judge *judge, size_t axis, tensorvet_diagnostic *diagnostic);
    tv_term broken[TV_ACCESS_RANK]; /* where it is, by axis */
} tv_claim;

/* Reports the rule, or that it is unproven. True if there is a point that breaks it. */
bool tv_judge_claim(tv_judge *judge, const tv_claim *claim);
/* Reports access.unproven for want of budget. */
void tv_report_undecided(tv_judge *judge, const char *path, const char *goal);
/* Puts the witness into the message: as a fact or, given what is unproven, as a possibility. */
void tv_finish_at_point(const tv_judge *judge, tensorvet_diagnostic *diagnostic,
                        const char *unproven_goal);
/* Those that the box names on these axes, a bit for each. */
tv_symbol_numbers tv_box_symbols(const tv_judge *judge, unsigned axes);

/* reading.c */

tv_dims tv_field_of(const tv_access *access, tv_field field);
bool tv_is_given(tv_dims dims);
/* These return whether the check goes on. */
bool tv_check_rank(tv_judge *judge, const tv_access *access);
bool tv_make_domain(tv_judge *judge);
bool tv_check_symbol_arithmetic(tv_judge *judge);
bool tv_check_expressions(tv_judge *judge);
bool tv_check_box_arithmetic(tv_judge *judge);

void tv_check_domain_has_points(tv_judge *judge);
const tv_entry *tv_read_entry(tv_domain *domain, tv_dim dim);

/* bounds.c */

/* Shrinks a box as the run time does, which takes every number as unsigned. True if it had to. */
bool tv_clamp(size_t rank, uint64_t *offset, uint64_t *extent, const uint64_t *raw);

typedef struct tv_concrete_box {
    uint64_t offset[TV_ACCESS_RANK];
    uint64_t extent[TV_ACCESS_RANK];
} tv_concrete_box;

/* The box at the point of tv_evaluate(), clamped. */
tv_concrete_box tv_clamped_box(const tv_judge *judge);
/* The term's value as an unsigned 64-bit number. */
tv_term tv_as_unsigned(tv_terms *terms, tv_term term);
/* That no extent is 0. */
tv_term tv_touches_something(const tv_judge *judge);
void tv_check_bounds(tv_judge *judge);

/* cells.c */

void tv_check_cells(tv_judge *judge);

/* advice.c */

/* Which bounds are lacking behind the `named` symbols, and how to declare them. `axes` has a bit
 * for each axis that may be overrun. Moves the point of tv_evaluate(). */
const char *tv_missing_facts(tv_judge *judge, unsigned axes, tv_symbol_numbers named);

#endif
