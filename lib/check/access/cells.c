/* The grid of cells by which the run time tracks which task depends on which. */
#include <inttypes.h>

#include "check/access/access.h"

static bool has_cell_counts(const tv_judge *judge) {
    return judge->box->at[TV_STRIDE_SHAPE][0];
}

static tv_term is_positive(tv_terms *terms, tv_term term) {
    return tv_term_binary(terms, TV_OP_GREATER, term, TV_FALSE);
}

/* The field that must be positive for the number of cells to be. */
static tv_field counted_by(const tv_judge *judge) {
    return has_cell_counts(judge) ? TV_STRIDE_SHAPE : TV_RAW_SHAPE;
}

static tv_term is_ready(const tv_judge *judge, size_t axis) {
    tv_terms *terms = judge->domain->terms;
    return tv_term_and(terms, is_positive(terms, tv_box_term(judge, TV_CELL_SHAPE, axis)),
                       is_positive(terms, tv_box_term(judge, counted_by(judge), axis)));
}

/* Only where the grid is ready. */
static tv_term cell_count(const tv_judge *judge, size_t axis) {
    tv_terms *terms = judge->domain->terms;
    if (has_cell_counts(judge))
        return tv_box_term(judge, TV_STRIDE_SHAPE, axis);
    tv_term last =
        tv_term_exact(terms, TV_OP_SUBTRACT, tv_box_term(judge, TV_RAW_SHAPE, axis), TV_TRUE);
    tv_term last_cell =
        tv_term_exact(terms, TV_OP_DIVIDE, last, tv_box_term(judge, TV_CELL_SHAPE, axis));
    return tv_term_exact(terms, TV_OP_ADD, last_cell, TV_TRUE);
}

static uint64_t cell_count_value(const tv_judge *judge, size_t axis) {
    int64_t count;
    tv_evaluate(judge->domain->terms, cell_count(judge, axis), &count);
    return (uint64_t)count;
}

static void describe_unready(const tv_judge *judge, size_t axis, tensorvet_diagnostic *diagnostic) {
    tv_field field =
        tv_entry_value(judge, TV_CELL_SHAPE, axis) > 0 ? counted_by(judge) : TV_CELL_SHAPE;
    diagnostic->path = tv_entry_path(judge, field, axis);
    diagnostic->message =
        tv_format(judge->context->arena,
                  "the grid of cells is not ready: on axis %zu, %s is %s, expected 1 or more", axis,
                  tv_field_names[field], tv_entry_text(judge, field, axis));
}

static tv_term table_is_too_large(const tv_judge *judge) {
    tv_terms *terms = judge->domain->terms;
    tv_term limit = tv_term_constant(terms, TV_CELL_TABLE_LIMIT);
    /* No count is below 1, so a leading part that is too large decides. That also keeps the whole
     * product from being computed where it would not fit. */
    tv_term product = TV_TRUE, reaches_limit = TV_FALSE;
    for (size_t axis = 0; axis < judge->box->rank; axis++) {
        product = tv_term_exact(terms, TV_OP_MULTIPLY, product, cell_count(judge, axis));
        reaches_limit = tv_term_or(terms, reaches_limit,
                                   tv_term_binary(terms, TV_OP_GREATER_EQUAL, product, limit));
    }
    return reaches_limit;
}

static void describe_table(const tv_judge *judge, size_t unused, tensorvet_diagnostic *diagnostic) {
    (void)unused;
    tv_buffer text = {.arena = judge->context->arena};
    for (size_t axis = 0; axis < judge->box->rank; axis++)
        tv_append_format(&text, "%s%" PRIu64, axis ? " x " : "the grid has ",
                         cell_count_value(judge, axis));
    tv_append_format(&text, " cells, expected fewer than %d", TV_CELL_TABLE_LIMIT);
    diagnostic->path = has_cell_counts(judge) ? "access.stride_shape" : "access.cell_shape";
    diagnostic->message = tv_buffer_string(&text);
}

static tv_term unsigned_term(const tv_judge *judge, tv_field field, size_t axis) {
    return tv_as_unsigned(judge->domain->terms, tv_box_term(judge, field, axis));
}

static tv_term survives_clamping(const tv_judge *judge) {
    tv_terms *terms = judge->domain->terms;
    tv_term all = tv_touches_something(judge);
    for (size_t axis = 0; axis < judge->box->rank; axis++)
        all = tv_term_and(terms, all,
                          tv_term_binary(terms, TV_OP_LESS, unsigned_term(judge, TV_OFFSET, axis),
                                         unsigned_term(judge, TV_RAW_SHAPE, axis)));
    return all;
}

/* The clamped box ends where the box or the buffer does, so both must end beyond the grid. */
static tv_term ends_beyond_grid(const tv_judge *judge, size_t axis) {
    tv_terms *terms = judge->domain->terms;
    tv_term grid_end = tv_term_exact(terms, TV_OP_MULTIPLY, cell_count(judge, axis),
                                     tv_box_term(judge, TV_CELL_SHAPE, axis));
    tv_term box_end = tv_term_exact(terms, TV_OP_ADD, unsigned_term(judge, TV_OFFSET, axis),
                                    unsigned_term(judge, judge->box->extent, axis));
    return tv_term_and(
        terms, tv_term_binary(terms, TV_OP_GREATER, box_end, grid_end),
        tv_term_binary(terms, TV_OP_GREATER, unsigned_term(judge, TV_RAW_SHAPE, axis), grid_end));
}

static uint64_t cell_of(const tv_judge *judge, size_t axis, uint64_t index) {
    return index / (uint64_t)tv_entry_value(judge, TV_CELL_SHAPE, axis);
}

static void describe_stray_cell(const tv_judge *judge, size_t axis,
                                tensorvet_diagnostic *diagnostic) {
    tv_concrete_box box = tv_clamped_box(judge);
    uint64_t last = box.offset[axis] + box.extent[axis] - 1;
    diagnostic->path = tv_entry_path(judge, TV_STRIDE_SHAPE, axis);
    diagnostic->message = tv_format(judge->context->arena,
                                    "on axis %zu, element %" PRIu64 " is in cell %" PRIu64
                                    " (from 0), but the number of cells is %s",
                                    axis, last, cell_of(judge, axis, last),
                                    tv_entry_text(judge, TV_STRIDE_SHAPE, axis));
}

static bool is_concrete(const tv_judge *judge) {
    for (tv_field field = 0; field < TV_FIELD_COUNT; field++)
        for (size_t axis = 0; judge->box->at[field][0] && axis < judge->box->rank; axis++)
            if (!tv_term_is_constant(judge->domain->terms, tv_box_term(judge, field, axis), NULL))
                return false;
    return true;
}

static bool scale_and_add(uint64_t *index, uint64_t count, uint64_t cell) {
    return !__builtin_mul_overflow(*index, count, index) &&
           !__builtin_add_overflow(*index, cell, index);
}

/* NULL if an index does not fit in 64 bits, which takes a grid that breaks a rule. */
static const tensorvet_cells *touched_cells(const tv_judge *judge) {
    tv_concrete_box box = tv_clamped_box(judge);
    tensorvet_cells *cells = TV_NEW(judge->context->arena, tensorvet_cells, 1);
    for (size_t axis = 0; axis < judge->box->rank; axis++)
        if (!box.extent[axis])
            return cells;
    cells->count = 1;
    for (size_t axis = 0; axis < judge->box->rank; axis++) {
        uint64_t first = cell_of(judge, axis, box.offset[axis]);
        uint64_t last = cell_of(judge, axis, box.offset[axis] + box.extent[axis] - 1);
        uint64_t count = cell_count_value(judge, axis);
        if (!scale_and_add(&cells->count, last - first + 1, 0) ||
            !scale_and_add(&cells->first, count, first) ||
            !scale_and_add(&cells->last, count, last))
            return NULL;
    }
    return cells;
}

void tv_check_cells(tv_judge *judge) {
    tv_terms *terms = judge->domain->terms;
    size_t rank = judge->box->rank;
    tv_claim ready = {TV_RULE_CELL_NOT_READY, "the grid of cells is ready", rank, describe_unready};
    tv_term all_ready = TV_TRUE;
    for (size_t axis = 0; axis < rank; axis++) {
        ready.broken[axis] = tv_term_not(terms, is_ready(judge, axis));
        all_ready = tv_term_and(terms, all_ready, is_ready(judge, axis));
    }
    if (tv_judge_claim(judge, &ready)) {
        tv_leave_out(judge, TV_RULE_CELL_TABLE_SIZE);
        tv_leave_out(judge, TV_RULE_CELL_OUT_OF_TABLE);
    }
    tv_judge_claim(judge, &(tv_claim){TV_RULE_CELL_TABLE_SIZE,
                                      "the grid of cells is small enough",
                                      1,
                                      describe_table,
                                      {tv_term_and(terms, all_ready, table_is_too_large(judge))}});
    /* The default grid covers the buffer. */
    if (has_cell_counts(judge)) {
        tv_claim covered = {TV_RULE_CELL_OUT_OF_TABLE, "the access stays in the grid of cells",
                            rank, describe_stray_cell};
        tv_term marks_cells = tv_term_and(terms, all_ready, survives_clamping(judge));
        for (size_t axis = 0; axis < rank; axis++)
            covered.broken[axis] = tv_term_and(terms, marks_cells, ends_beyond_grid(judge, axis));
        tv_judge_claim(judge, &covered);
    }
    if (all_ready == TV_TRUE && is_concrete(judge))
        judge->context->cells = touched_cells(judge);
}
