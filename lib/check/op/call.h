/* A description's op, matched with the signature of its rule file. */
#ifndef TV_CHECK_OP_CALL_H
#define TV_CHECK_OP_CALL_H

#include "check/op/machine.h"
#include "expr/domain.h"

/* An integer of the call that is written as an expression. */
typedef struct tv_cell {
    tv_value *value;
    tv_dim_term dim;
    const char *path;
} tv_cell;

typedef struct tv_stray_name {
    tv_section section;
    const char *name;
} tv_stray_name;

typedef struct tv_call {
    tv_context *context;
    const tv_program *program;
    tv_value *slots; /* like the program's defaults */
    bool *is_given;  /* by slot */
    size_t revision; /* its position; the count of revisions for none; beyond that if unknown */
    size_t entries;  /* in all its lists */
    TV_VECTOR(tv_stray_name) strays;
    TV_VECTOR(const tv_parameter *) mistyped;
    TV_VECTOR(const tv_parameter *) missing;
    tv_domain *domain; /* NULL if there is no symbol and no expression */
    TV_VECTOR(tv_cell) cells;
} tv_call;

/* Raises for an expression that does not parse. The cells have no values yet. */
tv_call *tv_bind_call(tv_context *context, const tv_program *program);

/* Gives the cells their values at a point, which may be NULL if they name no range; and their terms
 * too, if `is_traced`. Raises if one has no value there. */
void tv_move_call(tv_call *call, const int64_t *point, bool is_traced);

/* The attribute's value if it has the type and holds no expression; else an absent one. */
tv_value tv_attr_value(tv_arena *arena, tv_attr_kind takes, const tv_attr *attr);
/* "an integer" */
const char *tv_attr_kind_name(tv_attr_kind takes);

#endif
