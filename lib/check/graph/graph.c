#include "check/families.h"

const tv_rule_table tv_graph_rules = {NULL, 0};

void tv_check_graph(tv_context *context) {
    tv_raise(context->arena, TENSORVET_UNAVAILABLE, "no checker for graph yet");
}
