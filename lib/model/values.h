/* The small parts that all kinds of description share. */
#ifndef TV_MODEL_VALUES_H
#define TV_MODEL_VALUES_H

#include "core/names.h"
#include "core/text.h"

#define TV_LIST(type)                                                                              \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses): a type */                                 \
        size_t count;                                                                              \
    }

/* An integer, or an expression that nothing has parsed yet. */
typedef struct tv_dim {
    int64_t value;
    const char *expression; /* NULL for an integer */
} tv_dim;

typedef struct tv_dims {
    tv_dim *at;
    size_t count;
    bool given; /* tells an empty list from an absent one; may be left false if count > 0 */
} tv_dims;

typedef struct tv_optional_dim {
    tv_dim dim;
    bool given;
} tv_optional_dim;

typedef enum tv_attr_type {
    TV_ATTR_MISSING,
    TV_ATTR_INT,
    TV_ATTR_FLOAT,
    TV_ATTR_BOOL,
    TV_ATTR_STRING, /* where an integer belongs, perhaps an expression */
    TV_ATTR_LIST,   /* of integers and expressions */
    TV_ATTR_OTHER   /* any other JSON value, as text in `string`: carried so a rule can refuse it */
} tv_attr_type;

typedef struct tv_attr {
    const char *name;
    tv_attr_type type;
    bool boolean;
    int64_t integer;
    double real;
    const char *string;
    tv_dims list;
} tv_attr;

typedef TV_LIST(tv_attr) tv_attrs;

typedef struct tv_access {
    tv_dims offset;
    tv_dims shape;
    tv_dims valid_shape;
    tv_dims raw_shape;
    tv_dims cell_shape;
    tv_dims stride_shape;
} tv_access;

/* NULL if there is none. */
const tv_attr *tv_attr_find(tv_attrs attrs, const char *name);
/* Expressions are equal if their text is. */
bool tv_dims_equal(tv_dims a, tv_dims b);
/* "[2, n + 1, 128]" */
const char *tv_dims_text(tv_arena *arena, tv_dims dims);

#endif
