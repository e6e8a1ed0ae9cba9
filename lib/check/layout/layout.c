#include "check/families.h"

const tv_rule_table tv_layout_rules = {NULL, 0};

void tv_check_layout(tv_context *context) {
    tv_raise(context->arena, TENSORVET_UNAVAILABLE, "no checker for layout yet");
}

void tv_check_copy(tv_context *context) {
    tv_raise(context->arena, TENSORVET_UNAVAILABLE, "no checker for copy yet");
}

void tv_check_mmad(tv_context *context) {
    tv_raise(context->arena, TENSORVET_UNAVAILABLE, "no checker for mmad yet");
}
