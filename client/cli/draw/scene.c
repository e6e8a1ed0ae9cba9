#include "cli/draw/scene.h"

#include "check/graph/inspection.h"
#include "core/nearest.h"

/* So that one tensor with thousands of readers, or one op with thousands of operands, does not fill
 * the picture. */
enum {
    MOST_NEIGHBOURS = 3,
    MOST_OPERANDS = 6
};

static tv_arena *arena_of(const scene *s) {
    return s->in->context->arena;
}

static void show_op(scene *s, uint32_t op) {
    if (!s->op_actors[op].is_shown)
        TV_PUSH(arena_of(s), s->ops, op);
    s->op_actors[op].is_shown = true;
}

static void show_tensor(scene *s, uint32_t tensor) {
    if (!s->tensor_actors[tensor].is_shown)
        TV_PUSH(arena_of(s), s->tensors, tensor);
    s->tensor_actors[tensor].is_shown = true;
}

static bool has_fault_like(const scene *s, const tensorvet_diagnostic *fault, bool by_rule) {
    for (size_t i = 0; i < s->fault_count; i++)
        if (s->faults[i] == fault || (by_rule && tv_equal(s->faults[i]->rule, fault->rule)))
            return true;
    return false;
}

/* Those of the highest severity: one of each rule first, so that a flood of one hides no other. */
static void choose_faults(scene *s, const tensorvet_result *result) {
    for (int severity = TENSORVET_SEVERITY_ERROR; severity && !s->fault_count; severity--) {
        for (int by_rule = 1; by_rule >= 0; by_rule--) {
            for (size_t i = 0; i < result->diagnostic_count && s->fault_count < MOST_FAULTS; i++) {
                const tensorvet_diagnostic *fault = result->diagnostics[i];
                if ((int)fault->severity == severity && !has_fault_like(s, fault, by_rule))
                    s->faults[s->fault_count++] = fault;
            }
        }
    }
}

static void mark(actor *actors, size_t actor_count, const uint32_t *named, size_t count,
                 size_t fault) {
    for (size_t i = 0; i < count; i++)
        if (named[i] < actor_count)
            actors[named[i]].faults |= (uint8_t)(1U << fault);
}

/* The ends of a long list, which for a cycle are the ops on both sides of where it closes. */
static bool is_near_an_end(size_t position, size_t count, size_t share) {
    return position < (share + 1) / 2 || count - position <= share / 2;
}

static void show_faults(scene *s, size_t most_ops) {
    for (size_t k = 0; k < s->fault_count && s->ops.count < most_ops; k++) {
        const tensorvet_diagnostic *fault = s->faults[k];
        size_t share = (most_ops - s->ops.count - 1) / (s->fault_count - k) + 1;
        /* If not all of them fit, half of the room is left for their neighbours. */
        if (fault->op_count > share)
            share = (share + 1) / 2;
        for (size_t i = 0; i < fault->op_count; i++)
            if (is_near_an_end(i, fault->op_count, share) && fault->ops[i] < s->in->op_count)
                show_op(s, fault->ops[i]);
        for (size_t i = 0; i < fault->tensor_count; i++)
            if (is_near_an_end(i, fault->tensor_count, share + 2) &&
                fault->tensors[i] < s->in->tensor_count)
                show_tensor(s, fault->tensors[i]);
    }
}

static void show_some(scene *s, tv_column ops, size_t most_ops) {
    for (size_t i = 0; i < ops.count && i < MOST_NEIGHBOURS && s->ops.count < most_ops; i++)
        show_op(s, ops.at[i]);
}

/* The ops that feed this one, and those that it feeds. */
static void show_neighbours(scene *s, uint32_t op, size_t most_ops) {
    for (int side = TV_READERS; side >= TV_WRITERS; side--) {
        tv_column tensors = operands_of(s->in, (tv_side)side, op);
        tv_side other = side == TV_READERS ? TV_WRITERS : TV_READERS;
        for (size_t i = 0; i < tensors.count && i < MOST_OPERANDS; i++)
            if (tensors.at[i] < s->in->tensor_count)
                show_some(s, tv_ops_at(s->in, other, tensors.at[i]), most_ops);
    }
}

static void widen(scene *s, size_t radius, size_t most_ops) {
    size_t next = 0;
    for (size_t step = 0; step < radius && next < s->ops.count; step++)
        for (size_t end = s->ops.count; next < end; next++)
            show_neighbours(s, s->ops.at[next], most_ops);
}

static void show_operands(scene *s, uint32_t op) {
    for (int side = TV_READERS; side >= TV_WRITERS; side--) {
        tv_column tensors = operands_of(s->in, (tv_side)side, op);
        for (size_t i = 0; i < tensors.count && i < MOST_OPERANDS; i++)
            if (tensors.at[i] < s->in->tensor_count)
                show_tensor(s, tensors.at[i]);
    }
}

static uint32_t op_named(const scene *s, const char *id) {
    tv_strings ids = s->in->graph->op_ids;
    for (uint32_t op = 0; op < ids.count; op++)
        if (tv_equal(ids.at[op], id))
            return op;
    if (!ids.count)
        tv_raise(arena_of(s), TENSORVET_MALFORMED, "--around %s: the graph has no ops", id);
    tv_raise(arena_of(s), TENSORVET_MALFORMED,
             "--around: no op has the id \"%s\"; the nearest is \"%s\"", id,
             tv_nearest_of(id, ids.at, ids.count));
}

/* A writer of a function output or, failing that, the last op. */
static uint32_t final_op(const scene *s) {
    tv_column outputs = as_positions(s->in->graph->outputs);
    for (size_t i = 0; i < outputs.count; i++)
        if (outputs.at[i] < s->in->tensor_count && has_role(s->in, outputs.at[i], TV_WRITTEN))
            return writers(s->in, outputs.at[i], TV_ANY_OP).first;
    return s->in->op_count - 1;
}

scene *frame_scene(tv_arena *arena, const tv_description *description,
                   const tensorvet_result *result, framing frame) {
    tv_context *context = TV_NEW(arena, tv_context, 1);
    *context = (tv_context){.arena = arena, .description = description};
    tv_inspection *in = tv_inspect(context);
    scene *s = TV_NEW(arena, scene, 1);
    *s = (scene){.in = in,
                 .op_actors = TV_NEW(arena, actor, in->op_count),
                 .tensor_actors = TV_NEW(arena, actor, in->tensor_count),
                 .centre = "the marked ones"};
    choose_faults(s, result);
    for (size_t k = 0; k < s->fault_count; k++) {
        const tensorvet_diagnostic *fault = s->faults[k];
        mark(s->op_actors, in->op_count, fault->ops, fault->op_count, k);
        mark(s->tensor_actors, in->tensor_count, fault->tensors, fault->tensor_count, k);
    }

    if (frame.around) {
        s->centre = tv_format(arena, "op %s", frame.around);
        show_op(s, op_named(s, frame.around));
    } else {
        show_faults(s, frame.most_ops);
        for (uint32_t op = 0; in->op_count <= frame.most_ops && op < in->op_count; op++)
            show_op(s, op);
    }
    if (!s->ops.count && in->op_count) {
        s->centre = "the end of the graph";
        frame.radius = SIZE_MAX;
        show_op(s, final_op(s));
    }
    widen(s, frame.radius, frame.most_ops);
    for (size_t i = 0; i < s->ops.count; i++)
        show_operands(s, s->ops.at[i]);
    return s;
}
