/* The functions of the rule language. No argument is missing. */
#include "check/op/machine.h"
#include "core/nearest.h"

#define FUNCTION(name)                                                                             \
    static tv_value name(tv_machine *machine __attribute__((unused)), const tv_value *arguments,   \
                         const tv_code *call __attribute__((unused)))

static const tv_value no_entry = {.kind = TV_VALUE_MISFIT,
                                  .string = "it reads past the end of a list"};

/* NULL if the budget does not allow it. */
static tv_values *new_list(tv_machine *machine, size_t count) {
    return tv_spend(machine, count) ? tv_values_make(machine->arena, count) : NULL;
}

static tv_value fold(tv_machine *machine, tv_operator operation, const tv_values *list,
                     tv_value if_empty) {
    if (!tv_spend(machine, list->count))
        return tv_out_of_steps;
    tv_value result = list->count ? list->at[0] : if_empty;
    for (size_t i = 1; i < list->count; i++)
        result = tv_arithmetic(machine, operation, result, list->at[i]);
    return result;
}

static inline tv_value extreme(tv_machine *machine, tv_operator operation, const tv_values *list) {
    int64_t best = operation == TV_OP_MIN ? INT64_MAX : INT64_MIN;
    for (const tv_value *entry = list->at; entry < list->at + list->count; entry++) {
        if (!tv_is_plain(*entry))
            return fold(machine, operation, list, no_entry);
        if ((entry->integer < best) == (operation == TV_OP_MIN))
            best = entry->integer;
    }
    return !tv_spend(machine, list->count) ? tv_out_of_steps
           : list->count                   ? tv_integer_value(best)
                                           : no_entry;
}

FUNCTION(size) {
    return tv_integer_value((int64_t)arguments[0].list->count);
}

FUNCTION(sum) {
    return fold(machine, TV_OP_ADD, arguments[0].list, tv_integer_value(0));
}

FUNCTION(product) {
    return fold(machine, TV_OP_MULTIPLY, arguments[0].list, tv_integer_value(1));
}

FUNCTION(least) {
    return extreme(machine, TV_OP_MIN, arguments[0].list);
}

FUNCTION(greatest) {
    return extreme(machine, TV_OP_MAX, arguments[0].list);
}

FUNCTION(ceil_div) {
    tv_value dividend = arguments[0];
    tv_value divisor = arguments[1];
    tv_value zero = tv_integer_value(0);
    /* Division truncates, which rounds up already unless the signs agree. The path splits on the
     * signs, because a proof finds the plain forms much easier. */
    bool is_positive = tv_is_true(machine, tv_compare(machine, TV_OP_GREATER, divisor, zero));
    tv_operator agrees = is_positive ? TV_OP_GREATER_EQUAL : TV_OP_LESS_EQUAL;
    if (tv_is_true(machine, tv_compare(machine, agrees, dividend, zero))) {
        tv_value step = tv_integer_value(is_positive ? 1 : -1);
        tv_value margin = tv_arithmetic(machine, TV_OP_SUBTRACT, divisor, step);
        dividend = tv_arithmetic(machine, TV_OP_ADD, dividend, margin);
    }
    return tv_arithmetic(machine, TV_OP_DIVIDE, dividend, divisor);
}

FUNCTION(indices) {
    tv_values *result = new_list(machine, arguments[0].list->count);
    if (!result)
        return tv_out_of_steps;
    for (size_t i = 0; i < result->count; i++)
        result->at[i] = tv_integer_value((int64_t)i);
    return tv_list_value(result);
}

FUNCTION(differences) {
    const tv_values *totals = arguments[0].list;
    tv_values *result = new_list(machine, totals->count ? totals->count - 1 : 0);
    if (!result)
        return tv_out_of_steps;
    for (size_t i = 0; i < result->count; i++) {
        result->at[i] = tv_arithmetic(machine, TV_OP_SUBTRACT, totals->at[i + 1], totals->at[i]);
        if (tv_is_missing(result->at[i]))
            return result->at[i];
    }
    return tv_list_value(result);
}

FUNCTION(dense_strides) {
    const tv_values *shape = arguments[0].list;
    tv_values *result = new_list(machine, shape->count);
    if (!result)
        return tv_out_of_steps;
    tv_value stride = tv_integer_value(1);
    for (size_t i = result->count; i-- > 0;) {
        if (tv_is_missing(result->at[i] = stride))
            return stride;
        if (i)
            stride = tv_arithmetic(machine, TV_OP_MULTIPLY, shape->at[i], stride);
    }
    return tv_list_value(result);
}

/* The entries before, or else from, a position. */
static tv_value cut(tv_machine *machine, const tv_value *arguments, bool keeps_front) {
    const tv_values *list = arguments[0].list;
    int64_t position = tv_pin(machine, arguments[1]);
    if (position < 0 || (uint64_t)position > list->count)
        return no_entry;
    size_t at = (size_t)position;
    tv_values *result = new_list(machine, keeps_front ? at : list->count - at);
    if (!result)
        return tv_out_of_steps;
    memcpy(result->at, list->at + (keeps_front ? 0 : at), result->count * sizeof(tv_value));
    return tv_list_value(result);
}

FUNCTION(take) {
    return cut(machine, arguments, true);
}

FUNCTION(drop) {
    return cut(machine, arguments, false);
}

FUNCTION(split) {
    const char *text = arguments[0].string;
    const char *separator = arguments[1].string;
    size_t width = strlen(separator);
    if (!tv_spend(machine, strlen(text) + width))
        return tv_out_of_steps;
    size_t count = 1;
    for (const char *at = text; width && (at = strstr(at, separator)); at += width)
        count++;
    tv_values *parts = tv_values_make(machine->arena, count);
    for (size_t i = 0; i + 1 < count; i++) {
        const char *end = strstr(text, separator);
        parts->at[i] = tv_string_value(tv_string(machine->arena, text, (size_t)(end - text)));
        text = end + width;
    }
    parts->at[count - 1] = tv_string_value(text);
    return tv_list_value(parts);
}

FUNCTION(nearest) {
    enum {
        STEPS_FOR_A_NAME = 200
    };
    const tv_values *names = arguments[1].list;
    if (!tv_spend(machine, names->count * STEPS_FOR_A_NAME))
        return tv_out_of_steps;
    tv_nearest search = {.wanted = arguments[0].string};
    for (size_t i = 0; i < names->count; i++)
        tv_nearest_offer(&search, names->at[i].string);
    bool is_close = search.best && search.distance <= strlen(search.wanted) / 2;
    return is_close ? tv_string_value(search.best)
                    : (tv_value){.kind = TV_VALUE_MISFIT, .string = "no name is near"};
}

FUNCTION(either) {
    const tv_values *choices = arguments[0].list;
    tv_type type = call->operands[0]->type;
    type.depth--;
    /* The text does not follow the symbols, so no proof may rest on it. */
    if (machine->trace)
        machine->trace->is_incomplete = true;
    tv_interner seen = {.arena = machine->arena};
    TV_VECTOR(const char *) distinct = {0};
    tv_buffer text = {.arena = machine->arena};
    for (size_t i = 0; i < choices->count; i++) {
        text.size = 0;
        tv_print_value(&text, choices->at[i], type);
        if (!tv_spend(machine, text.size + 1))
            return tv_out_of_steps;
        uint32_t number = tv_intern(&seen, tv_buffer_string(&text), text.size);
        if (number == distinct.count)
            TV_PUSH(machine->arena, distinct, seen.keys.at[number].at);
    }
    return tv_string_value(tv_alternatives(machine->arena, distinct.at, distinct.count));
}

const tv_function tv_functions[] = {
    {"size", "L", 'i', size},
    {"sum", "I", 'i', sum},
    {"product", "I", 'i', product},
    {"min", "I", 'i', least},
    {"max", "I", 'i', greatest},
    {"ceil_div", "ii", 'i', ceil_div},
    {"indices", "L", 'I', indices},
    {"differences", "I", 'I', differences},
    {"dense_strides", "I", 'I', dense_strides},
    {"take", "Li", 'L', take},
    {"drop", "Li", 'L', drop},
    {"split", "ss", 'S', split},
    {"nearest", "sS", 's', nearest},
    {"either", "L", 's', either},
    {NULL},
};
