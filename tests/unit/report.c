#include "check/report.h"
#include "core/limits.h"
#include "unit/runner/unit.h"

static const tv_rule an_error = {"a.error", TV_LEVEL_ERROR, "", "hint"};
static const tv_rule a_warning = {"a.warning", TV_LEVEL_WARNING, "", "hint"};
static const tv_rule a_doubt = {"a.doubt", TV_LEVEL_DOUBT, "", "hint"};
static const tv_rule a_gap = {"a.gap", TV_LEVEL_GAP, "", "hint"};

static tv_context context_with(tv_override *overrides, size_t count) {
    tv_description *description = TV_NEW(test_arena, tv_description, 1);
    description->kind = TV_KIND_SHAPE;
    description->options.overrides.at = overrides;
    description->options.overrides.count = count;
    return (tv_context){.arena = test_arena, .description = description};
}

static void report_many(tv_context *context, const tv_rule *rule, size_t count) {
    for (size_t i = 0; i < count; i++)
        tv_report(context, rule, rule->level);
}

static const struct {
    const tv_rule *rule;
    tv_action action;
    bool blocks;
    tensorvet_verdict verdict;
    size_t diagnostics;
} waivers[] = {
    {&an_error, TV_WARN, false, TENSORVET_VALID, 1},
    {&an_error, TV_ALLOW, false, TENSORVET_VALID, 0},
    {&an_error, TV_ALLOW, true, TENSORVET_UNKNOWN, 1},
    {&an_error, TV_DENY, true, TENSORVET_INVALID, 1},
    {&a_warning, TV_DENY, false, TENSORVET_INVALID, 1},
    {&a_doubt, TV_NO_ACTION, false, TENSORVET_UNKNOWN, 1},
    {&a_doubt, TV_WARN, false, TENSORVET_VALID, 1},
    {&a_gap, TV_ALLOW, false, TENSORVET_UNKNOWN, 1},
};

START_TEST(a_waiver_never_makes_the_unchecked_valid)
{
    tv_context context = context_with(&(tv_override){"a", waivers[_i].action}, 1);
    report_many(&context, waivers[_i].rule, 1);
    if (waivers[_i].blocks)
        tv_report_blocked(&context, waivers[_i].rule);
    const tensorvet_result *result = tv_conclude(&context);
    ck_assert_int_eq(result->verdict, waivers[_i].verdict);
    ck_assert_uint_eq(result->diagnostic_count, waivers[_i].diagnostics);
    ck_assert_uint_eq(result->tallies[0]->count, 1);
}
END_TEST

START_TEST(the_longest_selector_wins)
{
    tv_context context = context_with((tv_override[]){{"a", TV_DENY}, {"a.error", TV_WARN}}, 2);
    ck_assert_int_eq(tv_severity_of(&context, &an_error, an_error.level),
                     TENSORVET_SEVERITY_WARNING);
    ck_assert_int_eq(tv_severity_of(&context, &a_gap, a_gap.level), TENSORVET_SEVERITY_ERROR);
}
END_TEST

START_TEST(the_limit_counts_the_rest)
{
    tv_context context = context_with(NULL, 0);
    report_many(&context, &an_error, TV_MAX_DIAGNOSTICS);
    ck_assert_uint_eq(tv_conclude(&context)->omitted, 0);
    report_many(&context, &an_error, 1);
    ck_assert_uint_eq(tv_conclude(&context)->omitted, 1);
    ck_assert_uint_eq(tv_conclude(&context)->diagnostic_count, TV_MAX_DIAGNOSTICS);
}
END_TEST

START_TEST(a_flood_of_one_rule_hides_no_other)
{
    tv_context context = context_with(NULL, 0);
    report_many(&context, &a_warning, 3000);
    report_many(&context, &an_error, 3000);
    report_many(&context, &a_gap, 5);
    const tensorvet_result *result = tv_conclude(&context);
    ck_assert_uint_eq(result->diagnostic_count, TV_MAX_DIAGNOSTICS);
    ck_assert_uint_eq(result->omitted, 5005);
    ck_assert_str_eq(result->diagnostics[0]->rule, "a.warning");
    ck_assert_str_eq(result->diagnostics[1]->rule, "a.error");
    ck_assert_str_eq(result->diagnostics[TV_MAX_DIAGNOSTICS - 2]->rule, "a.error");
    ck_assert_str_eq(result->diagnostics[TV_MAX_DIAGNOSTICS - 1]->rule, "a.gap");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_waiver_never_makes_the_unchecked_valid, 0, TV_COUNT(waivers));
    tcase_add_test(tests, the_longest_selector_wins);
    tcase_add_test(tests, the_limit_counts_the_rest);
    tcase_add_test(tests, a_flood_of_one_rule_hides_no_other);
}
