/* A compiled rule file. Every name is resolved and every type is known; `each` and the definitions
 * with parameters are written out. Nothing changes it after loading. */
#ifndef TV_CHECK_OP_PROGRAM_H
#define TV_CHECK_OP_PROGRAM_H

#include "check/op/op_rules.h"
#include "expr/term.h"
#include "model/description.h"

typedef enum tv_value_kind {
    TV_VALUE_UNSET,   /* in the slot of a definition that nothing has read yet */
    TV_VALUE_INTEGER, /* also a truth, a dtype or a chip */
    TV_VALUE_WIDE,    /* an integer beyond 64 bits */
    TV_VALUE_REAL,
    TV_VALUE_STRING,
    TV_VALUE_LIST,
    TV_VALUE_TENSOR,
    TV_VALUE_AXES,
    /* The rest say why there is no value. An operation on one of them gives it back. */
    TV_VALUE_ABSENT,    /* the call does not give it, or gives an attribute of the wrong type */
    TV_VALUE_UNCHECKED, /* it is the outcome of a rule that was not decided */
    TV_VALUE_UNLISTED,  /* `tensor` has no values */
    TV_VALUE_MISFIT,    /* there is no such axis or entry: `string` says which */
    TV_VALUE_FAULT      /* it cannot be computed: `string` says why */
} tv_value_kind;

typedef struct tv_value {
    tv_value_kind kind;
    /* During a proof, what an integer is in terms of the symbols; the integer is then its value at
     * one point. TV_FALSE if it does not depend on them. */
    tv_term term;
    union {
        int64_t integer;
        const tv_arena_wide *wide;
        double real;
        const char *string;
        struct tv_values *list;
        const struct tv_parameter *tensor;
        const struct tv_axes *axes;
    };
} tv_value;

typedef struct tv_values {
    size_t count;
    tv_value at[];
} tv_values;

typedef enum tv_base_type {
    TV_TYPE_ANY, /* of the entries of [] */
    TV_TYPE_BOOL,
    TV_TYPE_INT,
    TV_TYPE_FLOAT,
    TV_TYPE_STRING,
    TV_TYPE_DTYPE,
    TV_TYPE_CHIP,
    TV_TYPE_TENSOR
} tv_base_type;

typedef struct tv_type {
    tv_base_type base;
    unsigned depth; /* of the lists around it */
} tv_type;

/* A layout. */
typedef struct tv_axes {
    const char *name;
    tv_values *names;
    /* By the number of an axis name in the file: where the axis is, from 1; 0 if nowhere. */
    uint8_t *positions;
} tv_axes;

typedef enum tv_opcode {
    TV_CODE_CONSTANT,
    TV_CODE_SLOT, /* if the slot is unset, operands[0] fills it */
    TV_CODE_LIST,
    TV_CODE_NOT,
    TV_CODE_AND,
    TV_CODE_OR,
    TV_CODE_ARITHMETIC, /* by `operation`, on integers; also min and max */
    TV_CODE_COMPARE,    /* by `operation`, which is no != unless both are numbers */
    TV_CODE_IN,
    TV_CODE_JOIN,
    TV_CODE_CONDITION,
    TV_CODE_INDEX,
    TV_CODE_HAS,
    TV_CODE_CALL,
    /* Loops over operands[0], with the variable in `slot`. */
    TV_CODE_ALL,
    TV_CODE_EXISTS,
    TV_CODE_MAP,
    TV_CODE_FILTER,
    /* The outcome of `step_count` steps from `first_step`; `slot` is the subject, if one is named.
     */
    TV_CODE_PASSED,
    TV_CODE_FAILED,
    TV_CODE_FIND_AXES, /* of the layout that operands[0] names */
    TV_CODE_AXIS_NAMES,
    /* An extent of the shape in `slot`, whose axes are operands[0]: */
    TV_CODE_AXIS,      /* the one numbered `axis` */
    TV_CODE_NAMED_AXIS /* the one that operands[1] names */
} tv_opcode;

typedef struct tv_code {
    tv_opcode opcode;
    uint32_t slot;
    tv_value constant;
    const struct tv_code **operands;
    size_t operand_count;
    tv_operator operation;
    unsigned orders; /* of a comparison: tv_orders_of(operation) */
    uint32_t axis;
    uint32_t first_step;
    uint32_t step_count;
    const struct tv_function *function;
    tv_type type;
    const char *path; /* of the first field of the call that it reads; may be NULL */
    size_t weight;    /* operations in one evaluation, apart from loops and definitions */
    unsigned depth;
} tv_code;

typedef TV_VECTOR(const tv_code *) tv_codes;

typedef enum tv_section {
    TV_INPUTS,
    TV_OUTPUTS,
    TV_ATTRS,
    TV_SECTION_COUNT
} tv_section;

typedef enum tv_attr_kind {
    TV_TAKES_INT,
    TV_TAKES_FLAG, /* an integer, or a bool for 0 and 1 */
    TV_TAKES_BOOL,
    TV_TAKES_FLOAT,
    TV_TAKES_STRING,
    TV_TAKES_INTS
} tv_attr_kind;

/* Each field of a tensor has a slot. */
typedef enum tv_field {
    TV_FIELD_DTYPE,
    TV_FIELD_FORMAT,
    TV_FIELD_RANK,
    TV_FIELD_SHAPE,
    TV_FIELD_STRIDE,
    TV_FIELD_VALUES,
    TV_FIELD_COUNT
} tv_field;

/* An input, an output or an attribute. */
typedef struct tv_parameter {
    const char *name;
    const char *path;
    tv_section section;
    tv_attr_kind takes;
    uint32_t slot;
    uint32_t fields; /* of a tensor: the slot of the first */
    bool is_required;
    bool is_read; /* by some rule */
} tv_parameter;

typedef TV_VECTOR(tv_parameter *) tv_parameters;

/* The slots that every op has. Its parameters come next, then the tensors' fields, then
 * definitions and loop variables. */
enum {
    TV_NO_SLOT,
    TV_SLOT_TARGET,
    TV_SLOT_REVISION,
    TV_SLOT_OTHER_INPUTS,
    TV_FIRST_PARAMETER_SLOT
};

typedef struct tv_check {
    const tv_code *when; /* may be NULL */
    const tv_code *holds;
    const char *path;
    tv_codes message; /* the parts of a text, to be printed in turn */
    tv_codes fix;
} tv_check;

typedef enum tv_step_kind {
    TV_STEP_RULE,
    TV_STEP_EXCLUSION,  /* a rule that, once broken, ends the run after its neighbours */
    TV_STEP_CHECKPOINT, /* ends the run unless its needs hold */
    TV_STEP_SIGNATURE   /* its outcome is that of the rule about required parameters */
} tv_step_kind;

typedef struct tv_level_case {
    const tv_code *condition;
    tv_level level;
} tv_level_case;

typedef enum tv_outcome {
    TV_SKIPPED,
    TV_HELD,
    TV_DOES_NOT_APPLY, /* counts as held */
    TV_NO_SUBJECT,
    TV_BROKEN,
    TV_NOT_DECIDED
} tv_outcome;

/* A rule, for one of its subjects. */
typedef struct tv_step {
    tv_step_kind kind;
    uint32_t revisions; /* a bit for each that it is part of */
    uint32_t subject;   /* the slot of `it`, or TV_NO_SLOT */
    /* If this slot is absent, as TV_NO_SLOT never is, the tv_outcome is known at once. */
    uint32_t gate;
    uint8_t if_absent;
    const tv_code *when; /* may be NULL */
    tv_codes needs;
    TV_VECTOR(tv_check) checks; /* the first that does not hold is the outcome */
    TV_VECTOR(tv_level_case) levels;
    const tv_rule *rule;
} tv_step;

/* The first rules of every op. */
enum {
    TV_RULE_REVISION,
    TV_RULE_UNKNOWN_NAME,
    TV_RULE_ATTR_TYPE,
    TV_RULE_REQUIRED,
    TV_SIGNATURE_RULES
};

typedef struct tv_program {
    tv_op_source source;
    const char *prefix;
    size_t type_line;
    size_t prefix_line;
    /* A call without a revision has `default_revision`, which is their count if none is named. */
    tv_strings revisions;
    size_t default_revision;
    bool passes_without_values;
    TV_VECTOR(tv_axes) layouts;
    tv_parameters parameters;               /* in the order of their slots */
    tv_parameters sorted[TV_SECTION_COUNT]; /* by name */
    TV_VECTOR(tv_value) defaults;           /* by slot, up to the last field's */
    uint32_t slot_count;
    TV_VECTOR(tv_step) steps;
} tv_program;

/* "inputs", "outputs" and "attrs". */
extern const char *const tv_section_names[TV_SECTION_COUNT];

/* Raises "FILE:LINE: cause". With `skips_examples` it does not even read them. */
const tv_program *tv_load_program(tv_arena *arena, tv_text_file file, bool skips_examples);

/* NULL if no rule file defines the op. */
const tv_program *tv_find_program(const tv_op_rules *rules, const char *type);

#endif
