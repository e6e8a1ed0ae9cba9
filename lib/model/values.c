#include "model/values.h"

#include <inttypes.h>

const tv_attr *tv_attr_find(tv_attrs attrs, const char *name) {
    for (size_t i = 0; i < attrs.count; i++)
        if (tv_equal(attrs.at[i].name, name))
            return &attrs.at[i];
    return NULL;
}

static bool dim_equal(tv_dim a, tv_dim b) {
    if (a.expression && b.expression)
        return tv_equal(a.expression, b.expression);
    return !a.expression && !b.expression && a.value == b.value;
}

bool tv_dims_equal(tv_dims a, tv_dims b) {
    if (a.count != b.count)
        return false;
    for (size_t i = 0; i < a.count; i++)
        if (!dim_equal(a.at[i], b.at[i]))
            return false;
    return true;
}

const char *tv_dims_text(tv_arena *arena, tv_dims dims) {
    tv_buffer text = {.arena = arena};
    tv_append_string(&text, "[");
    for (size_t i = 0; i < dims.count; i++) {
        tv_append_string(&text, i ? ", " : "");
        if (dims.at[i].expression)
            tv_append_string(&text, dims.at[i].expression);
        else
            tv_append_format(&text, "%" PRId64, dims.at[i].value);
    }
    tv_append_string(&text, "]");
    return tv_buffer_string(&text);
}
