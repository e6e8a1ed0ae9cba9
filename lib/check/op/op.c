#include "check/families.h"
#include "check/op/op_rules.h"

void tv_check_op(tv_context *context) {
    tv_raise(context->arena, TENSORVET_UNAVAILABLE, "no checker for op yet");
}

const tv_rule_table tv_op_engine_rules = {NULL, 0};

const tv_op_rules *tv_op_rules_load(tv_arena *arena, tv_text_files builtin, tv_text_files site) {
    (void)arena, (void)builtin, (void)site;
    return NULL;
}

size_t tv_op_rules_count(const tv_op_rules *rules) {
    (void)rules;
    return 0;
}

tv_op_source tv_op_rules_at(const tv_op_rules *rules, size_t index) {
    (void)rules, (void)index;
    return (tv_op_source){0};
}
