#include "cli/catalogue.h"
#include "cli/commands.h"

static void append_line(tv_buffer *out, const catalogue *selected, size_t row) {
    const tv_rule *rule = selected->rows.at[row].rule;
    tv_append_format(out, "%-40s %-8s ", rule->id, tv_level_name(rule->level));
    tv_append_printable(out, rule->summary);
    tv_append_string(out, "\n");
}

int command_rules(tv_arena *arena, int argc, char **argv) {
    if (argc > 1 && tv_equal(argv[1], "test")) {
        argv[1] = "tensorvet rules test";
        return command_rules_test(arena, argc - 1, argv + 1);
    }
    catalogue selected =
        read_catalogue(arena, argc, argv, "[PREFIX...]",
                       "Lists the rules, or those whose ids start with a prefix such as graph.io."
                       "\v`tensorvet rules test` runs the examples of rule files.");
    print_catalogue(arena, &selected, append_line);
    return EXIT_VALID;
}
