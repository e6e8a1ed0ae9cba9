/* Runs examples, and finds the rules that they leave untested. */
#include "check/op/examples.h"
#include "check/op/run.h"

typedef struct {
    tv_context context;
    const tv_program *program;
    const uint8_t *outcomes;
    const tensorvet_result *result;
} trial;

static void run_trial(void *argument) {
    trial *test = argument;
    test->outcomes = tv_check_call(&test->context, test->program, true);
    test->result = tv_conclude(&test->context);
}

static bool is_expected(const tv_example *example, const char *id) {
    for (size_t i = 0; i < example->reports.count; i++)
        if (tv_equal(example->reports.at[i]->id, id))
            return true;
    return false;
}

static bool is_reported(const tensorvet_result *result, const char *id) {
    for (size_t i = 0; i < result->tally_count; i++)
        if (tv_equal(result->tallies[i]->rule, id))
            return true;
    return false;
}

static void append_differences(tv_buffer *out, const tv_example *example,
                               const tensorvet_result *result) {
    for (size_t i = 0; i < example->reports.count; i++)
        if (!is_reported(result, example->reports.at[i]->id))
            tv_append_format(out, "; %s is not reported", example->reports.at[i]->id);
    bool is_said = !example->says;
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const tensorvet_diagnostic *diagnostic = result->diagnostics[i];
        if (!is_expected(example, diagnostic->rule))
            tv_append_format(out, "; %s is reported (%s)", diagnostic->rule, diagnostic->message);
        is_said = is_said || strstr(diagnostic->message, example->says) ||
                  strstr(diagnostic->hint, example->says);
    }
    if (!is_said)
        tv_append_format(out, "; no message or hint says \"%s\"", example->says);
    const char *verdict = tv_verdict_name(result->verdict);
    if (example->verdict && !tv_equal(verdict, example->verdict))
        tv_append_format(out, "; the verdict is %s, not %s", verdict, example->verdict);
}

typedef struct {
    bool was_broken;
    bool has_held;
} coverage;

static void add_coverage(coverage *by_rule, const trial *test) {
    tv_rule_table rules = test->program->source.rules;
    for (size_t i = 0; i < rules.count; i++)
        by_rule[i].was_broken |= is_reported(test->result, rules.at[i].id);
    for (size_t i = 0; test->outcomes && i < test->program->steps.count; i++) {
        const tv_rule *rule = test->program->steps.at[i].rule;
        if (rule && test->outcomes[i] == TV_HELD)
            by_rule[rule - rules.at].has_held = true;
    }
}

tv_example_results tv_run_examples(tv_arena *arena, const tv_program *program) {
    tv_examples examples = tv_examples_of(arena, program);
    tv_rule_table rules = program->source.rules;
    tv_example_results results = {.count = examples.count};
    coverage *by_rule = TV_NEW(arena, coverage, rules.count);
    tv_arena *scratch = tv_arena_scratch(arena);
    for (size_t i = 0; i < examples.count; i++) {
        const tv_example *example = &examples.at[i];
        trial test = {{.arena = scratch, .description = &example->description}, program};
        tv_buffer differences = {.arena = scratch};
        tv_error error;
        if (tv_try(scratch, run_trial, &test, &error)) {
            append_differences(&differences, example, test.result);
            add_coverage(by_rule, &test);
        } else {
            tv_append_format(&differences, "; %s", error.message);
        }
        if (differences.size)
            TV_PUSH(arena, results.failures,
                    tv_format(arena, "%s:%zu:%s", program->source.file.name, example->line,
                              tv_buffer_string(&differences) + 1));
        tv_arena_reset(scratch);
    }
    for (size_t i = TV_SIGNATURE_RULES; i < rules.count; i++) {
        if (!by_rule[i].was_broken)
            TV_PUSH(arena, results.never_broken, rules.at[i].id);
        if (!by_rule[i].has_held)
            TV_PUSH(arena, results.never_held, rules.at[i].id);
    }
    return results;
}
