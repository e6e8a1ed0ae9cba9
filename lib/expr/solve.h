/* Questions about every point of a domain. One solver serves all the queries of a request: they
 * share its budget (expr/budget.h) and what it has learnt. Terms may be built between queries, but
 * the domain may gain no symbol once the solver is made. */
#ifndef TV_EXPR_SOLVE_H
#define TV_EXPR_SOLVE_H

#include <stdatomic.h>

#include "expr/domain.h"

typedef struct tv_solver tv_solver;

typedef enum tv_answer {
    TV_NO_POINT, /* proved */
    TV_POINT,    /* confirmed by evaluation, and small by preference */
    TV_UNDECIDED /* the budget ran out */
} tv_answer;

typedef struct tv_solution {
    tv_answer answer;
    /* With TV_POINT: a value for every symbol, by number. The next query overwrites it, and also
     * moves the point of tv_evaluate(): call tv_evaluate_at() with this before you evaluate. */
    const int64_t *point;
    /* With TV_POINT: it rests on the value of a free symbol, so it may never occur. */
    bool rests_on_free;
} tv_solution;

/* Queries raise TENSORVET_CANCELLED once `cancelled`, which may be NULL, is set. */
tv_solver *tv_solver_make(tv_domain *domain, const atomic_bool *cancelled);
/* For tests: leaves every query to isl. */
void tv_solver_disable_fast_paths(tv_solver *solver);

/* A point at which the term has no fault and is not 0. A disjunction is cheap, however long, if
 * each of its parts is. */
tv_solution tv_solve(tv_solver *solver, tv_term condition);
/* A point at which the term has one of these faults. To ask it only where a guard holds, pass
 * tv_term_if(guard, term, TV_FALSE). */
tv_solution tv_solve_fault(tv_solver *solver, tv_term term, tv_faults faults);
/* The same for a symbol's `min` or `max`. Such a point is outside the domain: only the symbols
 * behind those that the bounds name (tv_symbols_behind) have meaningful values there. */
tv_solution tv_solve_bound_fault(tv_solver *solver, tv_term bound, tv_faults faults);

/* False if the term certainly has none of these faults, by the ranges of its parts alone. Costs no
 * search. */
bool tv_may_fault(tv_solver *solver, tv_term term, tv_faults faults);

/* Likewise: true if its range shows that the term is never below 0. */
bool tv_is_never_negative(tv_solver *solver, tv_term term);

#endif
