#include "check/graph/pipeline.h"

#define PASS_NAME(name) #name,
const char *const tv_pass_names[TV_PASS_COUNT] = {"", TV_PASSES(PASS_NAME)};

tv_pass tv_pass_named(const char *name) {
    for (int pass = 1; pass < TV_PASS_COUNT; pass++)
        if (tv_equal(name, tv_pass_names[pass]))
            return (tv_pass)pass;
    return TV_NO_PASS;
}

int tv_hook_of(tv_stage stage) {
    int pass = stage.when ? (int)tv_pass_named(stage.pass) : TV_NO_PASS;
    return pass ? 2 * pass + (stage.when == TV_AFTER) : 0;
}

bool tv_is_control_shell(const tv_dump_facts *dump) {
    return dump &&
           (dump->graph_type == TV_ENTRY_GRAPH ||
            (dump->graph_type == TV_TENSOR_GRAPH && dump->function_type == TV_DYNAMIC_FUNCTION));
}
