/* The graph rules as the checker sees them. All of it derives from rule_list.h. */
#ifndef TV_CHECK_GRAPH_RULES_H
#define TV_CHECK_GRAPH_RULES_H

#include "check/families.h"
#include "check/graph/fault.h"
#include "check/graph/pipeline.h"

typedef enum tv_hooking {
    TV_NOT_HOOKED,
    TV_OPTIONAL, /* PyPTO runs it there only when asked to */
    TV_ALWAYS_ON
} tv_hooking;

/* When and on what one rule runs. */
typedef struct tv_schedule {
    bool is_first; /* it always runs, and if it fails only the others of its kind do */
    bool is_base;
    bool is_extra; /* at the hooks from `extra_from` to `extra_until`, where those are not 0 */
    int extra_from;
    int extra_until;
    bool on_dumps;
    bool on_partitioned_dumps;
    bool needs_chip;
    bool needs_two_dumps;
    uint8_t hooks[2 * TV_PASS_COUNT]; /* tv_hooking, by hook */

    /* At most one of the three functions is set. */
    void (*whole)(tv_inspection *in);
    void (*each_op)(tv_inspection *in, uint32_t op);
    tv_op_types types;
    void (*each_tensor)(tv_inspection *in, uint32_t tensor);
    unsigned roles;
} tv_schedule;

/* By position in tv_graph_rules. */
extern const tv_schedule tv_graph_schedules[];

/* The rule must exist. */
const tv_rule *tv_graph_rule(const char *id);

/* The ids of PyPTO's checks that need more than a description holds. */
extern const char *const tv_reserved_graph_rules[];
extern const size_t tv_reserved_graph_rule_count;

#define RULE(id, level, when, subject, summary, hint) subject
#define WHOLE(function) void function(tv_inspection *in);
#define EACH_OP(types, function) void function(tv_inspection *in, uint32_t op);
#define EACH_TENSOR(roles, function) void function(tv_inspection *in, uint32_t tensor);
#define NO_FUNCTION
#include "check/graph/rule_list.h"
#undef RULE
#undef WHOLE
#undef EACH_OP
#undef EACH_TENSOR
#undef NO_FUNCTION

#endif
