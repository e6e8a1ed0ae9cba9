/* The hint of an access that is unproven because symbols lack bounds. Where the axis looks like a
 * tile in a loop it guesses the missing facts. A guess is only ever shown, never assumed. */
#include <inttypes.h>

#include "check/access/access.h"

enum {
    SHOWN_FACTS = 12
};

typedef struct {
    const tv_judge *judge;
    size_t axis;
    uint32_t buffer; /* the symbol that is the buffer's extent, or TV_NONE */
    uint32_t tiled;  /* another that the box's extent is cut to, or TV_NONE */
} tiling;

static bool holds(tv_symbol_numbers symbols, uint32_t symbol) {
    for (size_t i = 0; i < symbols.count; i++)
        if (symbols.at[i] == symbol)
            return true;
    return false;
}

static const tv_entry *entry_of(const tiling *tile, tv_field field) {
    return tile->judge->box->at[field][tile->axis];
}

static const char *name_of(const tv_judge *judge, uint32_t symbol) {
    return tv_excerpt(judge->context->arena, judge->domain->symbols.at[symbol].name);
}

static void recognise(tiling *tile) {
    const tv_entry *raw = entry_of(tile, TV_RAW_SHAPE);
    if (raw->named.count == 1 &&
        tile->judge->domain->symbols.at[raw->named.at[0]].term == raw->value.term)
        tile->buffer = raw->named.at[0];
    /* With more symbols in the offset the tiles cover only a part of the buffer, as in a ragged
     * batch. */
    if (entry_of(tile, TV_OFFSET)->named.count > 1)
        return;
    tv_symbol_numbers in_extent = entry_of(tile, tile->judge->box->extent)->named;
    for (size_t i = 0; i < in_extent.count && i < SHOWN_FACTS && tile->tiled == TV_NONE; i++)
        if (!holds(entry_of(tile, TV_OFFSET)->named, in_extent.at[i]))
            tile->tiled = in_extent.at[i];
    if (tile->buffer != TV_NONE && holds(in_extent, tile->buffer))
        tile->tiled = TV_NONE;
}

/* How far the offset moves when the symbol grows by 1, or 0. */
static int64_t step_of(const tiling *tile, uint32_t symbol) {
    const tv_domain *domain = tile->judge->domain;
    int64_t *point = tile->judge->origin;
    int64_t offsets[2], step = 0;
    tv_faults faults = 0;
    for (int64_t i = 0; i < 2; i++) {
        point[symbol] = i;
        tv_evaluate_at(domain->terms, point);
        faults |= tv_evaluate(domain->terms, entry_of(tile, TV_OFFSET)->value.term, &offsets[i]);
    }
    point[symbol] = 0;
    return !faults && tv_subtract(offsets[1], offsets[0], &step) && step > 0 ? step : 0;
}

/* The last value of a loop that tiles the axis, or NULL if the symbol is no such loop. */
static const char *last_iteration(const tiling *tile, uint32_t symbol) {
    tv_arena *arena = tile->judge->context->arena;
    const tv_entry *raw = entry_of(tile, TV_RAW_SHAPE);
    tv_symbol_numbers in_offset = entry_of(tile, TV_OFFSET)->named;
    if (in_offset.count != 1 || in_offset.at[0] != symbol || holds(raw->named, symbol))
        return NULL;
    int64_t step = step_of(tile, symbol), size;
    if (!step)
        return NULL;
    uint32_t length = tile->tiled != TV_NONE ? tile->tiled : tile->buffer;
    if (length == TV_NONE)
        return tv_term_is_constant(tile->judge->domain->terms, raw->value.term, &size) && size > 0
                   ? tv_format(arena, "%" PRId64, (size - 1) / step)
                   : NULL;
    const char *name = name_of(tile->judge, length);
    if (step == 1)
        return tv_format(arena, "%s-1", name);
    return tv_format(arena, "(%s+%" PRId64 ")/%" PRId64 "-1", name, step - 1, step);
}

/* As it was declared, or `otherwise`. */
static const char *bound_text(const tv_judge *judge, uint32_t symbol, bool is_max,
                              const char *otherwise) {
    tv_arena *arena = judge->context->arena;
    tv_symbols declared = judge->context->description->symbols;
    if (symbol >= declared.count)
        return otherwise;
    tv_optional_dim bound = is_max ? declared.at[symbol].max : declared.at[symbol].min;
    if (!bound.given)
        return otherwise;
    return bound.dim.expression ? tv_excerpt(arena, bound.dim.expression)
                                : tv_format(arena, "%" PRId64, bound.dim.value);
}

static const char *range_text(const tv_judge *judge, uint32_t symbol, const char *min,
                              const char *max) {
    return tv_format(judge->context->arena, "%s=%s..%s", name_of(judge, symbol),
                     bound_text(judge, symbol, false, min), bound_text(judge, symbol, true, max));
}

/* "name=value" or "name=min..max" if the axis suggests one, else NULL. */
static const char *guess(const tiling *tile, uint32_t symbol) {
    const tv_judge *judge = tile->judge;
    tv_arena *arena = judge->context->arena;
    const char *name = name_of(judge, symbol);
    if (symbol == tile->buffer && tile->tiled != TV_NONE)
        return tv_format(arena, "%s=%s", name, name_of(judge, tile->tiled));
    bool is_length = symbol == tile->buffer || symbol == tile->tiled;
    const char *last = is_length ? "2147483647" : last_iteration(tile, symbol);
    return last ? range_text(judge, symbol, "0", last) : NULL;
}

static const char *declaration(const tv_judge *judge, unsigned axes, uint32_t symbol) {
    for (size_t axis = 0; axes >> axis; axis++) {
        if (!(axes >> axis & 1))
            continue;
        tiling tile = {judge, axis, TV_NONE, TV_NONE};
        recognise(&tile);
        const char *text = guess(&tile, symbol);
        if (text)
            return text;
    }
    return range_text(judge, symbol, "MIN", "MAX");
}

static tv_symbol_numbers unbounded_behind(const tv_domain *domain, tv_symbol_numbers symbols) {
    symbols = tv_symbols_behind(domain, symbols);
    size_t count = 0;
    for (size_t i = 0; i < symbols.count; i++) {
        const tv_variable *variable = &domain->symbols.at[symbols.at[i]];
        if (variable->min == TV_NONE || variable->max == TV_NONE)
            symbols.at[count++] = symbols.at[i];
    }
    symbols.count = count;
    return symbols;
}

const char *tv_missing_facts(tv_judge *judge, unsigned axes, tv_symbol_numbers named) {
    const tv_domain *domain = judge->domain;
    const tv_description *description = judge->context->description;
    tv_arena *arena = judge->context->arena;
    if (!judge->origin)
        judge->origin = TV_NEW(arena, int64_t, domain->symbols.count);
    tv_symbol_numbers missing = {0};
    if (axes)
        missing = unbounded_behind(domain, tv_box_symbols(judge, axes));
    if (!missing.count)
        missing = unbounded_behind(domain, named);
    /* Then a loop around the access may or may not run, and any symbol can be the cause. */
    if (!missing.count && !judge->unbounded.count)
        judge->unbounded = unbounded_behind(domain, domain->order);
    if (!missing.count)
        missing = judge->unbounded;

    tv_buffer lacks = {.arena = arena}, flags = {.arena = arena};
    for (size_t i = 0; i < missing.count && i < SHOWN_FACTS; i++) {
        const tv_variable *variable = &domain->symbols.at[missing.at[i]];
        tv_append_format(&lacks, "%s%s has no %s", i ? ", " : "", name_of(judge, missing.at[i]),
                         variable->min != TV_NONE   ? "max"
                         : variable->max != TV_NONE ? "min"
                                                    : "bounds");
        tv_append_format(&flags, " --symbol '%s'", declaration(judge, axes, missing.at[i]));
    }
    if (missing.count > SHOWN_FACTS)
        tv_append_format(&lacks, ", and %zu more are free", missing.count - SHOWN_FACTS);
    bool is_dump = description->kind == TV_KIND_GRAPH && description->graph->dump;
    return tv_format(arena, "%s; declare what holds, such as%s%s", tv_buffer_string(&lacks),
                     tv_buffer_string(&flags),
                     is_dump ? ""
                             : ", or the same as \"min\", \"max\" and \"value\" in \"symbols\"");
}
