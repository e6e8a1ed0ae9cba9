/* Evaluates the expressions of a rule file for one call.
 *
 * It always computes with numbers, exactly. During a proof, an integer that depends on symbols also
 * has a term, and the machine notes each fact about such an integer that steered it. Wherever in
 * the domain those facts hold, it would have taken the same path to the same outcome. */
#ifndef TV_CHECK_OP_MACHINE_H
#define TV_CHECK_OP_MACHINE_H

#include "check/op/program.h"
#include "check/report.h"

typedef struct tv_branch {
    tv_term fact;
    bool is_pin; /* the fact gives a term one value; elsewhere it has many others */
    uint32_t step;
} tv_branch;

typedef struct tv_trace {
    tv_terms *terms;
    TV_VECTOR(tv_branch) branches;
    bool is_incomplete; /* the branches do not tell all that steered the run */
} tv_trace;

typedef struct tv_machine {
    tv_arena *arena;
    const tv_context *context;
    const tv_program *program;
    tv_value *slots;
    uint8_t *outcomes; /* a tv_outcome for each step */
    bool *has_blocked; /* by step: it is broken, and another asked for its outcome */
    uint32_t step;
    uint64_t steps_left;
    tv_trace *trace; /* NULL unless this is a proof */
} tv_machine;

typedef struct tv_function {
    const char *name;
    /* A letter for each: i an integer, s a string, I and S a list of those, L any list. */
    const char *parameters;
    char result; /* the same; L is the type of the first argument */
    tv_value (*apply)(tv_machine *machine, const tv_value *arguments, const tv_code *call);
} tv_function;

enum {
    TV_MAX_FUNCTION_ARGUMENTS = 2
};

/* The last has no name. */
extern const tv_function tv_functions[];

typedef tv_value tv_handler(tv_machine *machine, const tv_code *code);
extern tv_handler *const tv_handlers[];

static inline __attribute__((always_inline)) tv_value tv_run_code(tv_machine *machine,
                                                                  const tv_code *code) {
    if (code->opcode == TV_CODE_CONSTANT)
        return code->constant;
    if (code->opcode == TV_CODE_SLOT && machine->slots[code->slot].kind != TV_VALUE_UNSET)
        return machine->slots[code->slot];
    return tv_handlers[code->opcode](machine, code);
}

/* An integer or a truth of 64 bits without a term: the case that all the shortcuts are for. */
static inline bool tv_is_plain(tv_value value) {
    static const tv_value plain = {.kind = TV_VALUE_INTEGER};
    uint64_t found;
    uint64_t wanted;
    memcpy(&found, &value, sizeof found);
    memcpy(&wanted, &plain, sizeof wanted);
    return __builtin_expect(found == wanted, true);
}

/* The orders of two numbers in which a comparison holds, as bits: less, equal, greater, and none,
 * which a NaN has. */
static inline unsigned tv_orders_of(tv_operator comparison) {
    static const uint8_t orders[] = {[TV_OP_LESS] = 1,
                                     [TV_OP_EQUAL] = 2,
                                     [TV_OP_LESS_EQUAL] = 1 | 2,
                                     [TV_OP_GREATER] = 4,
                                     [TV_OP_GREATER_EQUAL] = 2 | 4,
                                     [TV_OP_NOT_EQUAL] = 1 | 4 | 8};
    return orders[comparison];
}

static inline bool tv_is_missing(tv_value value) {
    return value.kind >= TV_VALUE_ABSENT;
}

static inline tv_value tv_integer_value(int64_t integer) {
    return (tv_value){.kind = TV_VALUE_INTEGER, .integer = integer};
}

static inline tv_value tv_string_value(const char *string) {
    return (tv_value){.kind = TV_VALUE_STRING, .string = string};
}

static inline tv_value tv_list_value(tv_values *list) {
    return (tv_value){.kind = TV_VALUE_LIST, .list = list};
}

static inline tv_values *tv_values_make(tv_arena *arena, size_t count) {
    tv_values *list = tv_alloc(arena, 1, sizeof *list + count * sizeof(tv_value));
    list->count = count;
    return list;
}

/* Takes steps from the budget. If it returns false, the answer is tv_out_of_steps. */
static inline bool tv_spend(tv_machine *machine, uint64_t steps) {
    tv_poll(machine->context);
    bool has_enough = steps <= machine->steps_left;
    machine->steps_left = has_enough ? machine->steps_left - steps : 0;
    return has_enough;
}

extern const tv_value tv_out_of_steps;

/* numbers.c. Only tv_arithmetic() takes a missing value. */

void tv_note_branch(tv_machine *machine, tv_value truth);

/* For a truth that steers the run. */
static inline bool tv_is_true(tv_machine *machine, tv_value truth) {
    if (truth.term)
        tv_note_branch(machine, truth);
    return truth.integer;
}

/* For an integer that steers the run, such as an index. One beyond 64 bits is clamped. */
int64_t tv_pin(tv_machine *machine, tv_value integer);
tv_wide tv_wide_of(tv_value integer);
tv_value tv_arithmetic(tv_machine *machine, tv_operator operation, tv_value left, tv_value right);
/* Of integers or floats. */
tv_value tv_compare(tv_machine *machine, tv_operator operation, tv_value left, tv_value right);
tv_value tv_not(tv_machine *machine, tv_value truth);
/* TV_OP_AND or TV_OP_OR, where `left` has a term. `right` may be missing. */
tv_value tv_connect(tv_machine *machine, tv_operator operation, tv_value left, tv_value right);

/* print.c */

/* Appends a value as a message shows it: a long one is cut short. */
void tv_print_value(tv_buffer *out, tv_value value, tv_type type);
/* The parts of a text, joined. A part without a value is "?", and clears `*is_complete`. */
const char *tv_print_text(tv_machine *machine, tv_arena *arena, tv_codes parts, bool *is_complete);

#endif
