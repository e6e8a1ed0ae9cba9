/* Runs the steps of a rule file on a call. A run only collects findings: a proof makes many runs,
 * and reports few of them. */
#ifndef TV_CHECK_OP_RUN_H
#define TV_CHECK_OP_RUN_H

#include "check/op/call.h"

typedef enum tv_finding_kind {
    /* These four are about the signature, and numbered like its rules. */
    TV_FOUND_REVISION = TV_RULE_REVISION,
    TV_FOUND_STRAYS = TV_RULE_UNKNOWN_NAME,
    TV_FOUND_MISTYPED = TV_RULE_ATTR_TYPE,
    TV_FOUND_MISSING = TV_RULE_REQUIRED,
    TV_FOUND_BROKEN,
    TV_FOUND_UNCHECKED, /* listed as not checked, with no effect on the verdict */
    TV_FOUND_UNLISTED,  /* the same, but it makes the verdict unknown */
    TV_FOUND_UNDECIDED
} tv_finding_kind;

typedef struct tv_finding {
    tv_finding_kind kind;
    const tv_rule *rule; /* of its diagnostic; NULL if it has none */
    tv_level level;
    uint32_t step;
    const tv_check *check; /* NULL if it did not get that far */
    tv_value cause;        /* the missing value, if it is not decided */
    /* A proof sets these two. */
    bool is_old;
    bool rests_on_free;
} tv_finding;

typedef struct tv_run {
    const tv_call *call;
    tv_machine machine;
    TV_VECTOR(tv_finding) findings;
    const tv_step *end; /* the first step that is not to be run */
    bool is_in_doubt;   /* a checkpoint was not decided, so the rules below it are not checked */
} tv_run;

/* `trace` may be NULL. */
tv_run *tv_run_call(tv_arena *arena, const tv_call *call, tv_trace *trace);
uint64_t tv_steps_for(const tv_call *call);

/* findings.c */

/* The rows of tv_op_engine_rules. */
enum {
    TV_OP_UNKNOWN_TYPE,
    TV_OP_NO_VALUES,
    TV_OP_UNDECIDED,
    TV_OP_UNPROVEN,
    TV_OP_EMPTY_DOMAIN
};

/* Reports the findings that are not old. `point`, unless NULL, is their witness. */
void tv_report_run(tv_run *run, const int64_t *point);
/* `has_blocked` is by step, as in a machine. */
void tv_report_blocks(const tv_call *call, const bool *has_blocked);

/* proof.c */

/* Reports what holds for a call at every point of its domain. */
void tv_prove_call(tv_call *call, bool uses_fast_paths);

/* op.c */

/* tv_check_op() for one op's rules. Only tests turn the prover's fast paths off. Returns each
 * step's tv_outcome, or NULL after a proof. */
const uint8_t *tv_check_call(tv_context *context, const tv_program *program, bool uses_fast_paths);

#endif
