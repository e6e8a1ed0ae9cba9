#include "check/families.h"

const tv_rule_table tv_access_rules = {NULL, 0};

void tv_check_access(tv_context *context) {
    tv_raise(context->arena, TENSORVET_UNAVAILABLE, "no checker for access yet");
}

void tv_check_graph_accesses(tv_context *context, const bool *selected) {
    (void)selected;
    tv_check_access(context);
}
