/* The set of all ops that have rules. */
#include "check/op/op_rules.h"

#include <stdlib.h>

#include "check/op/program.h"

struct tv_op_rules {
    TV_VECTOR(const tv_program *) programs;
};

/* The prefixes of the rules that are written in C. */
static const char *const families[] = {"check", "op",   "shape",  "layout",
                                       "copy",  "mmad", "access", "graph"};

static void check_prefix(tv_arena *arena, const tv_op_rules *rules, const tv_program *program) {
    const char *owner = NULL;
    for (size_t i = 0; i < TV_COUNT(families); i++)
        if (tv_equal(program->prefix, families[i]))
            owner = "tensorvet's own rules";
    for (size_t i = 0; i < rules->programs.count; i++) {
        const tv_program *other = rules->programs.at[i];
        if (tv_equal(other->prefix, program->prefix) &&
            !tv_equal(other->source.type, program->source.type))
            owner = other->source.type;
    }
    if (owner)
        tv_raise(arena, TENSORVET_MALFORMED, "%s:%zu: the prefix \"%s\" belongs to %s",
                 program->source.file.name, program->prefix_line, program->prefix, owner);
}

static void add_program(tv_arena *arena, tv_op_rules *rules, const tv_program *program) {
    check_prefix(arena, rules, program);
    for (size_t i = 0; i < rules->programs.count; i++) {
        if (tv_equal(rules->programs.at[i]->source.type, program->source.type)) {
            rules->programs.at[i] = program;
            return;
        }
    }
    TV_PUSH(arena, rules->programs, program);
}

static int by_type(const void *a, const void *b) {
    return strcmp((*(const tv_program *const *)a)->source.type,
                  (*(const tv_program *const *)b)->source.type);
}

const tv_op_rules *tv_op_rules_load(tv_arena *arena, tv_text_files builtin, tv_text_files site) {
    tv_op_rules *rules = TV_NEW(arena, tv_op_rules, 1);
    for (size_t i = 0; i < builtin.count; i++)
        add_program(arena, rules, tv_load_program(arena, builtin.at[i], true));
    tv_op_rules from_site = {0};
    for (size_t i = 0; i < site.count; i++) {
        const tv_program *program = tv_load_program(arena, site.at[i], false);
        const tv_program *earlier = tv_find_program(&from_site, program->source.type);
        if (earlier)
            tv_raise(arena, TENSORVET_MALFORMED, "%s:%zu: %s defines the op %s too",
                     site.at[i].name, program->type_line, earlier->source.file.name,
                     program->source.type);
        TV_PUSH(arena, from_site.programs, program);
        add_program(arena, rules, program);
    }
    if (rules->programs.count)
        qsort(rules->programs.at, rules->programs.count, sizeof *rules->programs.at, by_type);
    return rules;
}

size_t tv_op_rules_count(const tv_op_rules *rules) {
    return rules->programs.count;
}

tv_op_source tv_op_rules_at(const tv_op_rules *rules, size_t index) {
    return rules->programs.at[index]->source;
}

const tv_program *tv_find_program(const tv_op_rules *rules, const char *type) {
    for (size_t i = 0; i < rules->programs.count; i++)
        if (tv_equal(rules->programs.at[i]->source.type, type))
            return rules->programs.at[i];
    return NULL;
}
