/* A description's symbols, and its dims as terms over them.
 *
 * The domain is every assignment of int64_t values within the symbols' bounds. It has no point at
 * which a bound has a fault or a range is empty. A symbol's number is its position in the
 * description's list. */
#ifndef TV_EXPR_DOMAIN_H
#define TV_EXPR_DOMAIN_H

#include "expr/term.h"
#include "model/description.h"

/* What an expression names: the last of these that applies. */
typedef enum tv_dependence {
    TV_NAMES_NOTHING,
    TV_NAMES_VALUES, /* symbols that have one value */
    TV_NAMES_RANGES, /* a symbol with a range */
    TV_NAMES_FREE    /* a symbol that lacks a bound, or whose bounds name a free symbol */
} tv_dependence;

typedef TV_VECTOR(uint32_t) tv_symbol_numbers;

/* Orders uint32_t for qsort(). */
int tv_ascending(const void *a, const void *b);

typedef struct tv_variable {
    const char *name;
    tv_term term; /* what the name stands for: its value's term, if it has a `value` */
    tv_term min;  /* TV_NONE if missing; with a `value`, both are that */
    tv_term max;
    tv_dependence dependence; /* of an expression that is just this name */
    tv_symbol_numbers named;  /* by its bounds; may repeat */
} tv_variable;

typedef struct tv_domain {
    tv_arena *arena;
    tv_terms *terms;
    TV_VECTOR(tv_variable) symbols;
    tv_symbol_numbers order; /* each after those that its bounds name */
    /* The rest is private. */
    tv_interner names;
    tv_arena *syntax_arena;
    bool declares_on_use;
} tv_domain;

typedef struct tv_domain_error {
    tv_expr_error cause;
    const char *path;    /* "symbols.i.max" */
    const char *message; /* complete, but for the path */
} tv_domain_error;

/* NULL, with `error` set, if a bound is faulty or bounds form a cycle. With `declares_on_use`, an
 * undeclared name, here or in a later dim, becomes a new symbol without bounds. */
tv_domain *tv_domain_make(tv_arena *arena, tv_symbols symbols, bool declares_on_use,
                          tv_domain_error *error);

typedef struct tv_dim_term {
    tv_term term;
    tv_dependence dependence;
} tv_dim_term;

/* False, with `error` set, if the dim is faulty. Appends the symbols that it names to `named`,
 * which may be NULL. */
bool tv_domain_read(tv_domain *domain, tv_dim dim, tv_dim_term *result, tv_symbol_numbers *named,
                    tv_expr_error *error);

/* The same two for ops, shapes and layouts: they raise TENSORVET_MALFORMED, naming the path. */
tv_domain *tv_domain_require(tv_arena *arena, tv_symbols symbols);
tv_dim_term tv_domain_require_dim(tv_domain *domain, tv_dim dim, const char *path);

/* Sets the diagnostic's witness: every symbol with its value at the point. */
void tv_set_witness(const tv_domain *domain, const int64_t *point,
                    tensorvet_diagnostic *diagnostic);
/* The same with only these symbols, and those that their bounds name, and so on. */
void tv_set_witness_of(const tv_domain *domain, const int64_t *point, tv_symbol_numbers symbols,
                       tensorvet_diagnostic *diagnostic);
/* Those symbols, each once, by ascending number. */
tv_symbol_numbers tv_symbols_behind(const tv_domain *domain, tv_symbol_numbers symbols);
/* "i = 1, n = 129" */
const char *tv_witness_text(tv_arena *arena, const tensorvet_diagnostic *diagnostic);

#endif
