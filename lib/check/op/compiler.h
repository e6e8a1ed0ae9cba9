/* Turns the expressions of a rule file into code. Everything here raises "FILE:LINE: cause". */
#ifndef TV_CHECK_OP_COMPILER_H
#define TV_CHECK_OP_COMPILER_H

#include "check/op/machine.h"
#include "check/op/yaml.h"

/* What a name stands for. A definition is compiled when it is first used. */
typedef struct tv_definition {
    const char *name;
    const tv_code *code;
    const tv_yaml *source;        /* NULL unless it comes from `let` or `each` */
    const struct tv_scope *scope; /* in which that is written */
    const tv_syntax *head;        /* "read(x)", if it has parameters */
    /* Its uses with just one input, output or attribute as the argument, by that one's slot. */
    const tv_code **instances;
    bool is_open; /* being compiled */
    bool is_used;
} tv_definition;

typedef struct tv_scope {
    const struct tv_scope *outer;
    TV_VECTOR(tv_definition *) definitions;
} tv_scope;

typedef struct tv_step_range {
    uint32_t first;
    uint32_t count;
} tv_step_range;

typedef struct tv_compiler {
    tv_arena *arena;   /* for the program */
    tv_arena *scratch; /* for all else */
    tv_program *program;
    tv_scope file_scope;
    tv_interner file_names; /* numbered like the definitions of that scope */
    tv_interner axis_names;
    tv_definition *layouts;  /* by slot: a tensor's layout name, if `source` is set */
    const tv_code **axes;    /* by slot: its axes, once they are compiled */
    tv_interner extent_keys; /* a tensor's slot and an axis, for each of `extents` */
    tv_codes extents;
    /* The rules so far, without the prefix, and their steps. */
    tv_interner rule_ids;
    TV_VECTOR(tv_step_range) rule_steps;
    /* The expression being compiled. */
    const tv_yaml *source;
    const char *text;
    unsigned depth;
    size_t operations;
    /* Of the rule being compiled: the definitions that it names itself, the slot of `it`, and
     * whether has() was applied to that. */
    TV_VECTOR(const tv_definition *) mentioned;
    unsigned open_definitions;
    uint32_t subject;
    bool asks_for_subject;
} tv_compiler;

/* compile.c */

/* `source` is an expression, or a list of them. */
const tv_code *tv_compile(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *source);
const tv_code *tv_compile_condition(tv_compiler *compiler, const tv_scope *scope,
                                    const tv_yaml *source);
/* A rule id, or else a condition. */
const tv_code *tv_compile_need(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *source);
/* A text with {expressions} in it. */
tv_codes tv_compile_text(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *source);
const tv_code *tv_compile_syntax(tv_compiler *compiler, const tv_scope *scope,
                                 const tv_syntax *syntax);

/* A copy of `code` in the program, with these operands and what follows from them. */
const tv_code *tv_make_code(tv_compiler *compiler, tv_code code, const tv_code *const *operands,
                            size_t count);
const tv_code *tv_make_constant(tv_compiler *compiler, tv_value value, tv_type type);
const tv_code *tv_make_not(tv_compiler *compiler, const tv_code *truth);
/* Returns the code, which `syntax` gave, if it has the type. */
const tv_code *tv_expect(tv_compiler *compiler, const tv_syntax *syntax, const tv_code *code,
                         tv_type type);
const char *tv_type_name(tv_compiler *compiler, tv_type type);
_Noreturn void tv_compile_fail(const tv_compiler *compiler, const tv_syntax *syntax,
                               const char *format, ...) TV_PRINTF(3, 4);

/* scope.c */

/* Adds a name to a scope, unless that has it already. `place` is for the message. */
tv_definition *tv_define(tv_compiler *compiler, tv_scope *scope, const char *name,
                         const tv_yaml *place);
/* Adds each entry of a map that the scope lacks. */
void tv_define_all(tv_compiler *compiler, tv_scope *scope, const tv_yaml *map);
/* NULL if there is none. */
tv_definition *tv_find_definition(const tv_compiler *compiler, const tv_scope *scope,
                                  const char *name);
const tv_code *tv_compile_definition(tv_compiler *compiler, tv_definition *definition);
/* Finds the mistakes in the definitions that nothing has used. */
void tv_compile_unused(tv_compiler *compiler, const tv_scope *scope);
/* A name, or a call of a definition with parameters. */
const tv_code *tv_compile_use(tv_compiler *compiler, const tv_scope *scope,
                              const tv_syntax *syntax);
/* The input, output or attribute that the code is, or NULL. */
tv_parameter *tv_parameter_of(const tv_compiler *compiler, const tv_code *code);
/* `tensor.name`, or `tensor[index]`. */
const tv_code *tv_compile_field(tv_compiler *compiler, const tv_syntax *syntax,
                                const tv_code *tensor, const tv_code *index);
const tv_code *tv_compile_axes(tv_compiler *compiler, uint32_t slot);

/* compile_calls.c */

const tv_code *tv_compile_call(tv_compiler *compiler, const tv_scope *scope,
                               const tv_syntax *syntax);
const tv_code *tv_compile_loop(tv_compiler *compiler, const tv_scope *scope,
                               const tv_syntax *syntax);
/* passed() of the rule that the syntax names, or NULL if it is meant as a condition. */
const tv_code *tv_compile_needed_rule(tv_compiler *compiler, const tv_scope *scope,
                                      const tv_syntax *syntax);

/* load_rules.c */

/* Whether it is lower-case words with dots between them. */
bool tv_is_rule_id(const char *text);
void tv_load_rules_of(tv_compiler *compiler, const tv_yaml *file);

#endif
