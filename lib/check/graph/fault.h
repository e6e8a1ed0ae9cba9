/* How a graph rule reports:
 *
 *     TV_FAULT(in, at_input(op, i), "{} reads {}, which no op writes", OP(op), TENSOR(tensor));
 *
 * Each {} stands for the next phrase. Nothing is formatted for a diagnostic that is dropped. The
 * ops and tensors that the place and the phrases name become the diagnostic's, in that order; so do
 * those of phrases beyond the last {}. */
#ifndef TV_CHECK_GRAPH_FAULT_H
#define TV_CHECK_GRAPH_FAULT_H

#include "check/graph/inspection.h"

/* graph.list[index].field[item], as far as its parts are given. Without a list, the field is the
 * description's own. */
typedef struct tv_place {
    const char *list;
    size_t index;
    const char *field;
    size_t item;
} tv_place;

#define TV_NO_INDEX SIZE_MAX

static inline tv_place at_graph(const char *field) {
    return (tv_place){field, TV_NO_INDEX, NULL, TV_NO_INDEX};
}

static inline tv_place at_entry(const char *list, size_t index) {
    return (tv_place){list, index, NULL, TV_NO_INDEX};
}

/* `field` may be NULL, here and for a tensor. */
static inline tv_place at_op(uint32_t op, const char *field) {
    return (tv_place){"ops", op, field, TV_NO_INDEX};
}

static inline tv_place at_tensor(uint32_t tensor, const char *field) {
    return (tv_place){"tensors", tensor, field, TV_NO_INDEX};
}

static inline tv_place at_operand(tv_side side, uint32_t op, size_t item) {
    return (tv_place){"ops", op, side == TV_WRITERS ? "outputs" : "inputs", item};
}

static inline tv_place at_input(uint32_t op, size_t item) {
    return at_operand(TV_READERS, op, item);
}

static inline tv_place at_output(uint32_t op, size_t item) {
    return at_operand(TV_WRITERS, op, item);
}

typedef struct tv_phrase {
    enum {
        TV_PHRASE_END,
        TV_PHRASE_OP,
        TV_PHRASE_TENSOR,
        TV_PHRASE_NUMBER,
        TV_PHRASE_COUNT,
        TV_PHRASE_TEXT,
        TV_PHRASE_DIMS
    } kind;
    int64_t number;
    const char *text;
    tv_dims dims;
} tv_phrase;

/* op load (VIEW); tensor x; 3; 1 input, or 2 inputs; text, cut if it is long; [64, n] */
#define OP(position) ((tv_phrase){TV_PHRASE_OP, .number = (position)})
#define TENSOR(position) ((tv_phrase){TV_PHRASE_TENSOR, .number = (position)})
#define NUMBER(value) ((tv_phrase){TV_PHRASE_NUMBER, .number = (int64_t)(value)})
#define COUNT(value, noun)                                                                         \
    ((tv_phrase){TV_PHRASE_COUNT, .number = (int64_t)(value), .text = (noun)})
#define TEXT(string) ((tv_phrase){TV_PHRASE_TEXT, .text = (string)})
#define DIMS(list) ((tv_phrase){TV_PHRASE_DIMS, .dims = (list)})
#define MEMORY(memory) TEXT((memory) ? tv_memory_name(memory) : "an unknown memory")
#define VERB(side) TEXT((side) == TV_WRITERS ? "writes" : "reads")
#define NO_PHRASES ((tv_phrase){TV_PHRASE_END})

/* A failure of the running rule. Returns its diagnostic, or NULL if that was dropped. */
#define TV_FAULT(in, place, message, ...)                                                          \
    tv_fault(in, place, message, (const tv_phrase[]){__VA_ARGS__, NO_PHRASES})
tensorvet_diagnostic *tv_fault(tv_inspection *in, tv_place place, const char *message,
                               const tv_phrase *phrases);

/* "op a (ADD) reads a null tensor", from the holder, the verb and the noun. */
void tv_report_bad_reference(tv_inspection *in, tv_place place, tv_phrase holder, const char *verb,
                             const char *noun, tv_ref ref);

/* Says that a selected rule could not be decided, which keeps the verdict from valid. */
void tv_leave_unchecked(tv_inspection *in, const char *rule_id, tv_place place, const char *cause,
                        const char *hint);

/* For a message whose length varies. */
void tv_append_phrase(const tv_inspection *in, tv_buffer *text, tv_phrase phrase);
const char *tv_place_path(tv_arena *arena, tv_place place);

#endif
