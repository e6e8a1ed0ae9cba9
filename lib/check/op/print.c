/* Values as messages show them. */
#include "check/op/machine.h"
#include "core/limits.h"

static void print_digits(tv_buffer *out, tv_wide number) {
    if (number / 10)
        print_digits(out, number / 10);
    int digit = (int)(number % 10);
    tv_append_format(out, "%d", digit < 0 ? -digit : digit);
}

static void print_real(tv_buffer *out, double real) {
    size_t start = out->size;
    tv_append_format(out, "%.15g", real);
    /* The host program's locale may have a decimal comma. */
    char *comma = memchr(out->at + start, ',', out->size - start);
    if (comma)
        *comma = '.';
}

static void print_list(tv_buffer *out, const tv_values *list, tv_type entry) {
    tv_append_string(out, "[");
    for (size_t i = 0; i < list->count && i < TV_MAX_RANK; i++) {
        tv_append_string(out, i ? ", " : "");
        tv_print_value(out, list->at[i], entry);
    }
    if (list->count > TV_MAX_RANK)
        tv_append_format(out, " and %zu more", list->count - TV_MAX_RANK);
    tv_append_string(out, "]");
}

void tv_print_value(tv_buffer *out, tv_value value, tv_type type) {
    if (type.depth)
        print_list(out, value.list, (tv_type){type.base, type.depth - 1});
    else if (type.base == TV_TYPE_BOOL)
        tv_append_string(out, value.integer ? "true" : "false");
    else if (type.base == TV_TYPE_DTYPE)
        tv_append_string(out, tv_dtype_name((tv_dtype)value.integer));
    else if (type.base == TV_TYPE_CHIP)
        tv_append_string(out, tv_target_name((tv_target)value.integer));
    else if (value.kind == TV_VALUE_STRING)
        tv_append_string(out, tv_excerpt(out->arena, value.string));
    else if (value.kind == TV_VALUE_REAL)
        print_real(out, value.real);
    else {
        tv_append_string(out, tv_wide_of(value) < 0 ? "-" : "");
        print_digits(out, tv_wide_of(value));
    }
}

const char *tv_print_text(tv_machine *machine, tv_arena *arena, tv_codes parts, bool *is_complete) {
    tv_buffer text = {.arena = arena};
    *is_complete = true;
    for (size_t i = 0; i < parts.count; i++) {
        const tv_code *part = parts.at[i];
        tv_value value = tv_run_code(machine, part);
        /* Only a string that the call gives, as it is, may be of any length. */
        bool is_whole = value.kind == TV_VALUE_STRING && part->opcode != TV_CODE_SLOT &&
                        part->opcode != TV_CODE_INDEX;
        if (tv_is_missing(value)) {
            *is_complete = false;
            tv_append_string(&text, "?");
        } else if (is_whole) {
            tv_append_string(&text, value.string);
        } else {
            tv_print_value(&text, value, part->type);
        }
    }
    return tv_buffer_string(&text);
}
