#include "check/graph/fault.h"

#include <assert.h>

#include "check/graph/rules.h"
#include "core/utf8.h"

enum {
    /* A thousand diagnostics may all quote one huge id. */
    LONGEST_QUOTE = 160,
    MOST_PHRASES = 8
};

static void append_quote(tv_buffer *text, const char *quote) {
    size_t size = strnlen(quote, LONGEST_QUOTE);
    tv_append(text, quote, tv_utf8_prefix(quote, size));
    tv_append_string(text, quote[size] ? "..." : "");
}

static void append_dims(tv_buffer *text, tv_dims dims) {
    tv_append_string(text, "[");
    for (size_t i = 0; i < dims.count; i++) {
        tv_append_string(text, i ? ", " : "");
        if (dims.at[i].expression)
            append_quote(text, dims.at[i].expression);
        else
            tv_append_format(text, "%lld", (long long)dims.at[i].value);
    }
    tv_append_string(text, "]");
}

void tv_append_phrase(const tv_inspection *in, tv_buffer *text, tv_phrase phrase) {
    switch (phrase.kind) {
    case TV_PHRASE_OP:
        tv_append_string(text, "op ");
        append_quote(text, in->graph->op_ids.at[phrase.number]);
        tv_append_string(text, " (");
        append_quote(text, tv_op_at(in->graph, (size_t)phrase.number)->type);
        tv_append_string(text, ")");
        break;
    case TV_PHRASE_TENSOR:
        tv_append_string(text, "tensor ");
        append_quote(text, in->graph->tensor_ids.at[phrase.number]);
        break;
    case TV_PHRASE_NUMBER:
        tv_append_format(text, "%lld", (long long)phrase.number);
        break;
    case TV_PHRASE_COUNT:
        tv_append_format(text, "%lld %s%s", (long long)phrase.number, phrase.text,
                         phrase.number == 1 ? "" : "s");
        break;
    case TV_PHRASE_DIMS:
        append_dims(text, phrase.dims);
        break;
    default:
        append_quote(text, phrase.text);
    }
}

const char *tv_place_path(tv_arena *arena, tv_place place) {
    if (!place.list)
        return place.field;
    tv_buffer path = {.arena = arena};
    tv_append_format(&path, "graph.%s", place.list);
    if (place.index != TV_NO_INDEX)
        tv_append_format(&path, "[%zu]", place.index);
    if (place.field)
        tv_append_format(&path, ".%s", place.field);
    if (place.item != TV_NO_INDEX)
        tv_append_format(&path, "[%zu]", place.item);
    return tv_buffer_string(&path);
}

static const char *fill_in(const tv_inspection *in, const char *message, const tv_phrase *phrases) {
    tv_buffer text = {.arena = in->context->arena};
    for (const char *gap; (gap = strstr(message, "{}")); message = gap + 2) {
        assert(phrases->kind != TV_PHRASE_END);
        tv_append(&text, message, (size_t)(gap - message));
        tv_append_phrase(in, &text, *phrases++);
    }
    tv_append_string(&text, message);
    return tv_buffer_string(&text);
}

static void add_once(tv_column *list, size_t position) {
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == position)
            return;
    assert(list->count < MOST_PHRASES);
    list->at[list->count++] = (uint32_t)position;
}

static void name_parties(tv_inspection *in, tensorvet_diagnostic *diagnostic, tv_place place,
                         const tv_phrase *phrases) {
    tv_column ops = {TV_NEW(in->context->arena, uint32_t, MOST_PHRASES), 0};
    tv_column tensors = {TV_NEW(in->context->arena, uint32_t, MOST_PHRASES), 0};
    if (place.index != TV_NO_INDEX && tv_equal(place.list, "ops"))
        add_once(&ops, place.index);
    if (place.index != TV_NO_INDEX && tv_equal(place.list, "tensors"))
        add_once(&tensors, place.index);
    for (; phrases->kind != TV_PHRASE_END; phrases++)
        if (phrases->kind == TV_PHRASE_OP || phrases->kind == TV_PHRASE_TENSOR)
            add_once(phrases->kind == TV_PHRASE_OP ? &ops : &tensors, (size_t)phrases->number);
    /* Only ops have a source line, so a tensor borrows that of its first writer or reader. */
    if (!ops.count && tensors.count && has_role(in, tensors.at[0], TV_OPERAND)) {
        tv_side side = has_role(in, tensors.at[0], TV_WRITTEN) ? TV_WRITERS : TV_READERS;
        add_once(&ops, tv_ops_at(in, side, tensors.at[0]).at[0]);
    }
    diagnostic->ops = ops.at;
    diagnostic->op_count = ops.count;
    diagnostic->tensors = tensors.at;
    diagnostic->tensor_count = tensors.count;
}

static tensorvet_diagnostic *describe(tv_inspection *in, tensorvet_diagnostic *diagnostic,
                                      tv_place place, const char *message,
                                      const tv_phrase *phrases) {
    if (!diagnostic)
        return NULL;
    diagnostic->path = tv_place_path(in->context->arena, place);
    diagnostic->message = fill_in(in, message, phrases);
    name_parties(in, diagnostic, place, phrases);
    return diagnostic;
}

tensorvet_diagnostic *tv_fault(tv_inspection *in, tv_place place, const char *message,
                               const tv_phrase *phrases) {
    in->has_failed = true;
    return describe(in, tv_report(in->context, in->rule, in->level), place, message, phrases);
}

void tv_report_bad_reference(tv_inspection *in, tv_place place, tv_phrase holder, const char *verb,
                             const char *noun, tv_ref ref) {
    const char *name = tv_undeclared_name(in->graph, ref);
    if (name)
        TV_FAULT(in, place, "{} {} {} {}, which is not declared", holder, TEXT(verb), TEXT(noun),
                 TEXT(name));
    else if (ref < 0)
        TV_FAULT(in, place, "{} {} a null {}", holder, TEXT(verb), TEXT(noun));
    else
        TV_FAULT(in, place, "{} {} the {} at position {}, which is beyond the last", holder,
                 TEXT(verb), TEXT(noun), NUMBER(ref));
}

void tv_leave_unchecked(tv_inspection *in, const char *rule_id, tv_place place, const char *cause,
                        const char *hint) {
    const tv_rule *gap = tv_graph_rule("graph.unchecked");
    const tv_phrase phrases[] = {TEXT(rule_id), TEXT(cause), NO_PHRASES};
    tensorvet_diagnostic *diagnostic = describe(in, tv_report(in->context, gap, gap->level), place,
                                                "{} was not checked: {}", phrases);
    if (diagnostic)
        diagnostic->hint = hint;
}
