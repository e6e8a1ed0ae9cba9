/* tensorvet rules test: runs the examples of rule files. */
#include <argp.h>
#include <stdio.h>
#include <sys/stat.h>

#include "check/op/examples.h"
#include "cli/commands.h"
#include "host/files.h"

enum {
    OPTION_RULES = 256
};

typedef struct {
    tv_arena *arena;
    TV_VECTOR(const char *) paths;
} arguments;

static error_t parse_option(int key, char *value, struct argp_state *state) {
    arguments *given = state->input;
    if (key != OPTION_RULES && key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    TV_PUSH(given->arena, given->paths, value);
    return 0;
}

static tv_text_files read_files(const arguments *given) {
    TV_VECTOR(tv_text_file) files = {0};
    for (size_t i = 0; i < given->paths.count; i++) {
        const char *path = given->paths.at[i];
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
            tv_bytes text = tv_read_file(given->arena, path);
            TV_PUSH(given->arena, files, (tv_text_file){path, text.at, text.size});
            continue;
        }
        tv_text_files found = tv_read_rule_files(given->arena, path);
        if (!found.count)
            tv_raise(given->arena, TENSORVET_MALFORMED, "%s: there is no *.yaml file in it", path);
        for (size_t j = 0; j < found.count; j++)
            TV_PUSH(given->arena, files, found.at[j]);
    }
    return (tv_text_files){files.at, files.count};
}

static void print_line(tv_arena *arena, const char *text) {
    tv_buffer line = {.arena = arena};
    tv_append_printable(&line, text);
    puts(tv_buffer_string(&line));
}

/* Returns whether all of its examples passed. */
static bool test_op(tv_arena *arena, const tv_program *program) {
    tv_example_results results = tv_run_examples(arena, program);
    const char *file = program->source.file.name;
    if (!results.count) {
        print_line(arena, tv_format(arena, "%s: no examples; they follow the rules, after ---",
                                    program->source.type));
        return true;
    }
    for (size_t i = 0; i < results.failures.count; i++)
        print_line(arena, results.failures.at[i]);
    for (size_t i = 0; i < results.never_broken.count; i++)
        print_line(arena, tv_format(arena, "%s: note: no example breaks %s", file,
                                    results.never_broken.at[i]));
    for (size_t i = 0; i < results.never_held.count; i++)
        print_line(arena, tv_format(arena, "%s: note: no example keeps to %s where it applies",
                                    file, results.never_held.at[i]));
    print_line(arena, tv_format(arena, "%s: %zu of %zu examples passed", program->source.type,
                                results.count - results.failures.count, results.count));
    return !results.failures.count;
}

static bool is_among(tv_text_files files, const char *name) {
    for (size_t i = 0; i < files.count; i++)
        if (tv_equal(files.at[i].name, name))
            return true;
    return false;
}

static void free_rules(void *rules) {
    tv_rule_set_free(rules);
}

int command_rules_test(tv_arena *arena, int argc, char **argv) {
    static const struct argp_option options[] = {
        {"rules", OPTION_RULES, "DIR", 0, "Test the rule files of this directory"}, {0}};
    static const struct argp parser = {
        options, parse_option, "[FILE|DIR...]",
        "Runs the examples of rule files, or of the built-in ones if none is named, and lists the "
        "rules that the examples leave untested."
        "\vExit status: 2 if a file has a mistake, else 1 if an example fails, else 0."};
    arguments given = {.arena = arena};
    argp_parse(&parser, argc, argv, 0, NULL, &given);
    tv_text_files files = read_files(&given);

    tv_error error;
    tv_rule_set *rules = tv_rule_set_new(files, &error);
    if (!rules)
        tv_raise(arena, error.code, "%s", error.message);
    tv_arena_defer(arena, free_rules, rules);
    const tv_op_rules *ops = tv_rule_set_ops(rules);
    bool have_passed = true;
    for (size_t i = 0; i < tv_op_rules_count(ops); i++) {
        tv_op_source op = tv_op_rules_at(ops, i);
        if (!files.count || is_among(files, op.file.name))
            have_passed &= test_op(arena, tv_find_program(ops, op.type));
    }
    return have_passed ? EXIT_VALID : EXIT_INVALID;
}
