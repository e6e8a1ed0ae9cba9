#include "model/description.h"

const char *tv_kind_name(tv_kind kind) {
    static const char *const names[] = {"",     "op",   "shape",  "layout",
                                        "copy", "mmad", "access", "graph"};
    return names[kind];
}

const char *tv_action_name(tv_action action) {
    static const char *const names[] = {"", "allow", "warn", "deny"};
    return names[action];
}

const char *tv_description_name(const tv_description *description) {
    const char *name = description->kind == TV_KIND_OP      ? description->op->name
                       : description->kind == TV_KIND_GRAPH ? description->graph->name
                                                            : NULL;
    return name ? name : "";
}

tensorvet_location tv_description_loc(const tv_description *description) {
    tensorvet_location loc = {0};
    if (description->kind == TV_KIND_OP)
        loc = description->op->loc;
    else if (description->kind == TV_KIND_GRAPH)
        loc = description->graph->loc;
    return (tensorvet_location){loc.file ? loc.file : "", loc.line};
}
