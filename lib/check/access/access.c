/* A description of one access. */
#include "check/access/access.h"

void tv_judge_access(tv_context *context, bool has_fast_paths) {
    const tv_access *access = context->description->access;
    tv_box_terms box = {.rank = access->offset.count,
                        .extent = tv_is_given(access->valid_shape) ? TV_VALID_SHAPE : TV_SHAPE};
    tv_judge judge = {.context = context, .box = &box};
    if (!tv_check_rank(&judge, access) || !tv_make_domain(&judge))
        return;
    for (tv_field field = 0; field < TV_FIELD_COUNT; field++) {
        tv_dims dims = tv_field_of(access, field);
        for (size_t axis = 0; axis < dims.count; axis++)
            box.at[field][axis] = tv_read_entry(judge.domain, dims.at[axis]);
    }
    if (!tv_check_expressions(&judge))
        return;
    judge.solver = tv_solver_make(judge.domain, context->cancelled);
    if (!has_fast_paths)
        tv_solver_disable_fast_paths(judge.solver);
    if (!tv_check_symbol_arithmetic(&judge) || !tv_check_box_arithmetic(&judge))
        return;
    tv_check_bounds(&judge);
    if (box.at[TV_CELL_SHAPE][0])
        tv_check_cells(&judge);
    tv_check_domain_has_points(&judge);
}

void tv_check_access(tv_context *context) {
    tv_judge_access(context, true);
}
