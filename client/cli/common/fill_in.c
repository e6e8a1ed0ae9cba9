#include "cli/common/fill_in.h"

#include <ctype.h>

#include "core/interner.h"
#include "core/rule.h"

/* A --symbol goes only to descriptions that mention it. In any other it would change the key, show
 * up in witnesses and, if its range is empty, leave no point at which a rule could fail. */

static void note_names(tv_interner *names, const char *expression) {
    for (const char *at = expression; at && *at;) {
        const char *start = at;
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        bool is_call = at[strspn(at, " ")] == '(';
        if (at == start)
            at++;
        else if (!isdigit((unsigned char)*start) && !is_call)
            tv_intern(names, start, (size_t)(at - start));
    }
}

static void note_dims(tv_interner *names, tv_dims dims) {
    for (size_t i = 0; i < dims.count; i++)
        note_names(names, dims.at[i].expression);
}

static void note_symbol(tv_interner *names, const tv_symbol *symbol) {
    note_names(names, symbol->value.dim.expression);
    note_names(names, symbol->min.dim.expression);
    note_names(names, symbol->max.dim.expression);
}

static void note_tensors(tv_interner *names, tv_tensors tensors) {
    for (size_t i = 0; i < tensors.count; i++) {
        note_dims(names, tensors.at[i].shape);
        note_dims(names, tensors.at[i].stride);
        note_dims(names, tensors.at[i].values);
    }
}

static void note_op(tv_interner *names, const tv_op *op) {
    note_tensors(names, op->inputs);
    note_tensors(names, op->outputs);
    for (size_t i = 0; i < op->attrs.count; i++) {
        if (op->attrs.at[i].type == TV_ATTR_STRING)
            note_names(names, op->attrs.at[i].string);
        note_dims(names, op->attrs.at[i].list);
    }
}

static void note_layout(tv_interner *names, const tv_layout *layout) {
    if (!layout)
        return;
    note_dims(names, layout->shape.leaves);
    note_dims(names, layout->stride.leaves);
}

static void note_access(tv_interner *names, const tv_access *access) {
    note_dims(names, access->offset);
    note_dims(names, access->shape);
    note_dims(names, access->valid_shape);
    note_dims(names, access->raw_shape);
    note_dims(names, access->cell_shape);
    note_dims(names, access->stride_shape);
}

static void note_graph(tv_interner *names, const tv_graph *graph) {
    for (size_t i = 0; i < graph->tensor_specs.count; i++) {
        note_dims(names, graph->tensor_specs.at[i].dyn_offset);
        note_dims(names, graph->tensor_specs.at[i].dyn_valid_shape);
    }
    for (size_t i = 0; i < graph->op_specs.count; i++) {
        const tv_op_spec *op = &graph->op_specs.at[i];
        for (size_t k = 0; k < op->accesses.count; k++)
            note_access(names, &op->accesses.at[k]);
        if (!op->transfer)
            continue;
        note_dims(names, op->transfer->offset);
        note_dims(names, op->transfer->dyn_offset);
        note_dims(names, op->transfer->shape);
        note_dims(names, op->transfer->raw_shape);
        note_dims(names, op->transfer->dyn_valid_shape);
    }
}

static void note_body(tv_interner *names, const tv_description *description) {
    switch (description->kind) {
    case TV_KIND_OP:
        note_op(names, description->op);
        break;
    case TV_KIND_SHAPE:
        note_dims(names, description->shape->shape);
        for (size_t i = 0; i < description->shape->expect.count; i++)
            note_names(names, description->shape->expect.at[i].value.dim.expression);
        break;
    case TV_KIND_LAYOUT:
        note_layout(names, description->layout);
        break;
    case TV_KIND_COPY:
        note_layout(names, description->copy->src);
        note_layout(names, description->copy->dst);
        break;
    case TV_KIND_MMAD:
        note_layout(names, description->mmad->a);
        note_layout(names, description->mmad->b);
        note_layout(names, description->mmad->c);
        note_layout(names, description->mmad->bias);
        break;
    case TV_KIND_ACCESS:
        note_access(names, description->access);
        break;
    case TV_KIND_GRAPH:
        note_graph(names, description->graph);
        break;
    case TV_NO_KIND:
        break;
    }
}

/* False if the description's own declaration leaves nothing to fill in. In a dump, the one bound of
 * a free symbol is only the importer's assumption, and gives way. */
static bool tighten(tv_symbol *own, const tv_symbol *given, bool is_dump) {
    if (own->value.given || (own->min.given && own->max.given))
        return false;
    if (given->value.given) {
        *own = *given;
        return true;
    }
    bool takes_min = given->min.given && (is_dump || !own->min.given);
    bool takes_max = given->max.given && (is_dump || !own->max.given);
    own->min = takes_min ? given->min : own->min;
    own->max = takes_max ? given->max : own->max;
    return takes_min || takes_max;
}

static declared_symbol *find_declared(const check_options *options, const char *name) {
    for (size_t i = 0; i < options->symbols.count; i++)
        if (tv_equal(options->symbols.at[i]->symbol.name, name))
            return options->symbols.at[i];
    return NULL;
}

/* In a graph, only the access rules read symbols. */
static bool reads_symbols(const tv_description *description) {
    if (description->kind != TV_KIND_GRAPH || description->options.prove)
        return true;
    tv_strings checks = description->graph->checks;
    for (size_t i = 0; i < checks.count; i++)
        if (tv_rule_selected(checks.at[i], "access"))
            return true;
    return false;
}

static void note_use(declared_symbol *given, const tv_description *description) {
    given->was_used = true;
    if (reads_symbols(description))
        given->was_checked = true;
}

static void fill_in_symbols(tv_arena *arena, const check_options *options,
                            tv_description *description) {
    bool is_dump = description->kind == TV_KIND_GRAPH && description->graph->dump;
    TV_VECTOR(tv_symbol) symbols = {0};
    /* The description's own symbols come first in `names`. The others follow as they turn up. */
    tv_interner names = {.arena = arena};
    for (size_t i = 0; i < description->symbols.count; i++) {
        TV_PUSH(arena, symbols, description->symbols.at[i]);
        tv_intern(&names, symbols.at[i].name, strlen(symbols.at[i].name));
    }
    size_t own_end = names.keys.count;
    note_body(&names, description);
    for (size_t i = 0; i < symbols.count; i++)
        note_symbol(&names, &symbols.at[i]);
    size_t mentioned_end = names.keys.count;

    for (size_t i = 0; i < symbols.count; i++) {
        declared_symbol *given = find_declared(options, symbols.at[i].name);
        if (given && tighten(&symbols.at[i], &given->symbol, is_dump)) {
            note_use(given, description);
            note_symbol(&names, &symbols.at[i]);
        }
    }
    for (size_t i = own_end; i < names.keys.count; i++) {
        declared_symbol *given = find_declared(options, names.keys.at[i].at);
        if (given) {
            note_use(given, description);
            TV_PUSH(arena, symbols, given->symbol);
            note_symbol(&names, &given->symbol);
        } else if (is_dump && i >= mentioned_end) {
            /* A flag's bound may name an extent that only other functions of the kernel use. */
            TV_PUSH(arena, symbols, (tv_symbol){.name = names.keys.at[i].at});
        }
    }
    description->symbols = (tv_symbols){symbols.at, symbols.count};
}

static void fill_in_overrides(tv_arena *arena, const check_options *options, tv_options *own) {
    tv_override *merged =
        TV_NEW(arena, tv_override, options->overrides.count + own->overrides.count);
    size_t count = options->overrides.count;
    memcpy(merged, options->overrides.at, count * sizeof *merged);
    for (size_t i = 0; i < own->overrides.count; i++) {
        bool is_replaced = false;
        for (size_t k = 0; k < options->overrides.count; k++)
            is_replaced |= tv_equal(merged[k].selector, own->overrides.at[i].selector);
        if (!is_replaced)
            merged[count++] = own->overrides.at[i];
    }
    own->overrides.at = merged;
    own->overrides.count = count;
}

void fill_in(tv_arena *arena, const check_options *options, tv_description *description) {
    if (!description->target)
        description->target = options->target;
    if (description->kind == TV_KIND_GRAPH) {
        description->options.prove |= options->prove;
        description->options.strict |= options->strict;
    }
    if (options->symbols.count)
        fill_in_symbols(arena, options, description);
    if (options->overrides.count)
        fill_in_overrides(arena, options, &description->options);
}
