/* A layout whose pattern and nesting are good, with its entries by mode, and the sizes that follow
 * from them. */
#ifndef TV_CHECK_LAYOUT_MATRIX_H
#define TV_CHECK_LAYOUT_MATRIX_H

#include "check/layout/patterns.h"
#include "check/report.h"

/* Sizes may be far beyond 64 bits. They stop at TV_HUGE, and never wrap. */
__extension__ typedef unsigned __int128 tv_size;
#define TV_HUGE (~(tv_size)0)

tv_size tv_size_sum(tv_size a, tv_size b);
tv_size tv_size_product(tv_size a, tv_size b);
const char *tv_size_text(tv_arena *arena, tv_size size);

typedef struct tv_entry {
    int64_t value;
    bool is_known;          /* it has a value */
    const char *expression; /* if it names a symbol; else NULL, and the entry is static */
} tv_entry;

typedef struct tv_matrix {
    const char *path; /* "layout", "copy.src"... */
    const tv_layout *layout;
    const tv_pattern *pattern;
    const tv_buffer_kind *memory; /* NULL if none is named, or no known one */
    int64_t c0;
    bool is_batched;
    bool has_bad_extent;
    /* A mode that the layout lacks has extent 1 and stride 0. */
    tv_entry extents[TV_MODE_COUNT];
    tv_entry strides[TV_MODE_COUNT];
} tv_matrix;

/* Runs the layout.* rules. False if the pattern, the nesting or an operand's memory is wrong, so
 * that no rule of the call can run. */
bool tv_check_matrix(tv_context *context, const tv_layout *layout, const char *path,
                     tv_matrix *matrix);

/* The extent of a batch, of the rows or of the columns. */
typedef struct tv_axis {
    bool is_known;
    tv_size padded;
    tv_size inner;
    tv_size least; /* the smallest logical size that pads to this */
} tv_axis;

tv_axis tv_batches(const tv_matrix *matrix);
tv_axis tv_rows(const tv_matrix *matrix);
tv_axis tv_columns(const tv_matrix *matrix);
/* The number of elements; every extent must be known. */
tv_size tv_elements(const tv_matrix *matrix);
/* One more than the largest offset; every entry must be known, and none negative. */
tv_size tv_span(const tv_matrix *matrix);

/* What a pinned entry must be. */
tv_size tv_pinned_value(const tv_matrix *matrix, int pin);
/* A hint that gives the pattern's dense layout for this many rows and columns. */
const char *tv_canonical_hint(tv_arena *arena, const tv_matrix *matrix);

/* layout.overlap, for a matrix that tv_span() takes. */
void tv_check_overlap(tv_context *context, const tv_matrix *matrix);

/* copy.target and mmad.target. */
void tv_require_tensor_api(tv_context *context, const char *rule_id);

#endif
