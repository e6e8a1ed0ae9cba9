/* One function for each opcode. The compiler has checked the types, so none is tested here. */
#include "check/op/machine.h"
#include "core/limits.h"

static inline __attribute__((always_inline)) tv_value operand(tv_machine *machine,
                                                              const tv_code *code, size_t index) {
    return tv_run_code(machine, code->operands[index]);
}

/* The operand's value if it takes no work; else an unset one. A handler that looks here first, and
 * leaves all other cases to a function of its own, has no registers to save. */
static inline const tv_value *at_hand(const tv_machine *machine, const tv_code *code,
                                      size_t index) {
    const tv_code *source = code->operands[index];
    return source->opcode == TV_CODE_SLOT ? &machine->slots[source->slot] : &source->constant;
}

static tv_value misfit(const char *why) {
    return (tv_value){.kind = TV_VALUE_MISFIT, .string = why};
}

static tv_value fill_slot(tv_machine *machine, const tv_code *code) {
    return machine->slots[code->slot] = operand(machine, code, 0);
}

static tv_value make_list(tv_machine *machine, const tv_code *code) {
    tv_values *list = tv_values_make(machine->arena, code->operand_count);
    for (size_t i = 0; i < list->count; i++)
        if (tv_is_missing(list->at[i] = operand(machine, code, i)))
            return list->at[i];
    return tv_list_value(list);
}

static tv_value negate(tv_machine *machine, const tv_code *code) {
    tv_value truth = operand(machine, code, 0);
    if (tv_is_plain(truth))
        return tv_integer_value(!truth.integer);
    return tv_is_missing(truth) ? truth : tv_not(machine, truth);
}

/* Joins the next truth to a chain of && or ||, and says whether that settles it. A truth with a
 * term settles nothing, since it may differ at another point. */
static inline bool settles(tv_machine *machine, tv_operator operation, tv_value *chain,
                           tv_value next) {
    *chain = chain->term ? tv_connect(machine, operation, *chain, next) : next;
    return !chain->term && (tv_is_missing(*chain) || chain->integer == (operation == TV_OP_OR));
}

/* The rest of a chain, from the operand after the one that gave `chain`. */
static __attribute__((noinline)) tv_value connect_terms(tv_machine *machine, const tv_code *code,
                                                        size_t at, tv_value chain) {
    tv_operator operation = code->opcode == TV_CODE_AND ? TV_OP_AND : TV_OP_OR;
    while (++at < code->operand_count &&
           !settles(machine, operation, &chain, operand(machine, code, at)))
        continue;
    return chain;
}

static inline __attribute__((always_inline)) tv_value connect(tv_machine *machine,
                                                              const tv_code *code, bool decisive) {
    for (size_t i = 0;; i++) {
        tv_value truth = operand(machine, code, i);
        if (!tv_is_plain(truth))
            return tv_is_missing(truth) ? truth : connect_terms(machine, code, i, truth);
        if (truth.integer == decisive || i + 1 == code->operand_count)
            return truth;
    }
}

static tv_value conjoin(tv_machine *machine, const tv_code *code) {
    return connect(machine, code, false);
}

static tv_value disjoin(tv_machine *machine, const tv_code *code) {
    return connect(machine, code, true);
}

static tv_value calculate(tv_machine *machine, const tv_code *code) {
    tv_value left = operand(machine, code, 0);
    if (tv_is_missing(left))
        return left;
    return tv_arithmetic(machine, code->operation, left, operand(machine, code, 1));
}

/* The names of layouts and formats are too short for strcmp() to pay. */
static inline bool are_equal(const char *a, const char *b) {
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static tv_value equal_lists(tv_machine *machine, const tv_values *left, const tv_values *right);

static inline tv_value equal(tv_machine *machine, tv_value left, tv_value right) {
    if (tv_is_plain(left) && tv_is_plain(right))
        return tv_integer_value(left.integer == right.integer);
    if (left.kind == TV_VALUE_STRING)
        return tv_integer_value(are_equal(left.string, right.string));
    if (left.kind == TV_VALUE_LIST)
        return equal_lists(machine, left.list, right.list);
    return tv_compare(machine, TV_OP_EQUAL, left, right);
}

static tv_value equal_lists(tv_machine *machine, const tv_values *left, const tv_values *right) {
    if (left->count != right->count)
        return tv_integer_value(false);
    if (!tv_spend(machine, left->count))
        return tv_out_of_steps;
    tv_value chain = tv_integer_value(true);
    for (size_t i = 0; i < left->count; i++)
        if (settles(machine, TV_OP_AND, &chain, equal(machine, left->at[i], right->at[i])))
            break;
    return chain;
}

static __attribute__((noinline)) tv_value compare_others(tv_machine *machine, const tv_code *code,
                                                         tv_value left, tv_value right) {
    if (tv_is_missing(right))
        return right;
    if (code->operation == TV_OP_EQUAL)
        return equal(machine, left, right);
    return tv_compare(machine, code->operation, left, right);
}

static tv_value compare_plain(const tv_code *code, int64_t left, int64_t right) {
    return tv_integer_value(code->orders >> ((left >= right) + (left > right)) & 1);
}

static __attribute__((noinline)) tv_value evaluate_and_compare(tv_machine *machine,
                                                               const tv_code *code) {
    tv_value left = operand(machine, code, 0);
    if (tv_is_missing(left))
        return left;
    tv_value right = operand(machine, code, 1);
    if (!tv_is_plain(left) || !tv_is_plain(right))
        return compare_others(machine, code, left, right);
    return compare_plain(code, left.integer, right.integer);
}

static tv_value compare(tv_machine *machine, const tv_code *code) {
    const tv_value *left = at_hand(machine, code, 0);
    const tv_value *right = at_hand(machine, code, 1);
    if (tv_is_plain(*left) && tv_is_plain(*right))
        return compare_plain(code, left->integer, right->integer);
    if (left->kind == TV_VALUE_STRING && right->kind == TV_VALUE_STRING)
        return tv_integer_value(are_equal(left->string, right->string));
    return evaluate_and_compare(machine, code);
}

static __attribute__((noinline)) tv_value evaluate_and_search(tv_machine *machine,
                                                              const tv_code *code) {
    tv_value wanted = operand(machine, code, 0);
    if (tv_is_missing(wanted))
        return wanted;
    tv_value among = operand(machine, code, 1);
    if (tv_is_missing(among))
        return among;
    if (!tv_spend(machine, among.list->count))
        return tv_out_of_steps;
    tv_value chain = tv_integer_value(false);
    for (size_t i = 0; i < among.list->count; i++)
        if (settles(machine, TV_OP_OR, &chain, equal(machine, wanted, among.list->at[i])))
            break;
    return chain;
}

static tv_value search(tv_machine *machine, const tv_code *code) {
    const tv_value *wanted = at_hand(machine, code, 0);
    const tv_code *among = code->operands[1];
    if (among->opcode != TV_CODE_CONSTANT || among->constant.list->count > TV_MAX_RANK)
        return evaluate_and_search(machine, code);
    const tv_value *entry = among->constant.list->at;
    for (size_t left = among->constant.list->count; left; left--, entry++) {
        bool are_plain = tv_is_plain(*wanted) && tv_is_plain(*entry);
        if (!are_plain && wanted->kind != TV_VALUE_STRING)
            return evaluate_and_search(machine, code);
        if (are_plain ? wanted->integer == entry->integer
                      : are_equal(wanted->string, entry->string))
            return tv_integer_value(true);
    }
    return among->constant.list->count ? tv_integer_value(false)
                                       : evaluate_and_search(machine, code);
}

static tv_value join(tv_machine *machine, const tv_code *code) {
    tv_value front = operand(machine, code, 0);
    if (tv_is_missing(front))
        return front;
    tv_value back = operand(machine, code, 1);
    if (tv_is_missing(back))
        return back;
    if (!tv_spend(machine, front.list->count + back.list->count))
        return tv_out_of_steps;
    tv_values *both = tv_values_make(machine->arena, front.list->count + back.list->count);
    memcpy(both->at, front.list->at, front.list->count * sizeof(tv_value));
    memcpy(both->at + front.list->count, back.list->at, back.list->count * sizeof(tv_value));
    return tv_list_value(both);
}

static tv_value choose(tv_machine *machine, const tv_code *code) {
    tv_value condition = operand(machine, code, 0);
    if (tv_is_missing(condition))
        return condition;
    return operand(machine, code, tv_is_true(machine, condition) ? 1 : 2);
}

static tv_value look_up(tv_machine *machine, const tv_code *code) {
    tv_value entries = operand(machine, code, 0);
    if (tv_is_missing(entries))
        return entries;
    tv_value index = operand(machine, code, 1);
    if (tv_is_missing(index))
        return index;
    int64_t count = (int64_t)entries.list->count;
    int64_t at = tv_is_plain(index) ? index.integer : tv_pin(machine, index);
    if (at < -count || at >= count)
        return misfit("it reads past the end of a list");
    return entries.list->at[at < 0 ? at + count : at];
}

static tv_value has_value(tv_machine *machine, const tv_code *code) {
    tv_value value = operand(machine, code, 0);
    if (value.kind == TV_VALUE_FAULT)
        return value;
    return tv_integer_value(!tv_is_missing(value));
}

static tv_value call(tv_machine *machine, const tv_code *code) {
    tv_value arguments[TV_MAX_FUNCTION_ARGUMENTS];
    for (size_t i = 0; i < code->operand_count; i++)
        if (tv_is_missing(arguments[i] = operand(machine, code, i)))
            return arguments[i];
    return code->function->apply(machine, arguments, code);
}

static tv_value loop_body(tv_machine *machine, const tv_code *code, tv_value entry) {
    if (!tv_spend(machine, code->operands[1]->weight))
        return tv_out_of_steps;
    machine->slots[code->slot] = entry;
    return operand(machine, code, 1);
}

static tv_value quantify(tv_machine *machine, const tv_code *code) {
    tv_value entries = operand(machine, code, 0);
    if (tv_is_missing(entries))
        return entries;
    tv_operator operation = code->opcode == TV_CODE_ALL ? TV_OP_AND : TV_OP_OR;
    tv_value chain = tv_integer_value(operation == TV_OP_AND);
    for (size_t i = 0; i < entries.list->count; i++)
        if (settles(machine, operation, &chain, loop_body(machine, code, entries.list->at[i])))
            break;
    return chain;
}

static tv_value collect(tv_machine *machine, const tv_code *code) {
    tv_value entries = operand(machine, code, 0);
    if (tv_is_missing(entries))
        return entries;
    if (!tv_spend(machine, entries.list->count))
        return tv_out_of_steps;
    tv_values *kept = tv_values_make(machine->arena, entries.list->count);
    kept->count = 0;
    for (size_t i = 0; i < entries.list->count; i++) {
        tv_value result = loop_body(machine, code, entries.list->at[i]);
        if (tv_is_missing(result))
            return result;
        if (code->opcode == TV_CODE_MAP)
            kept->at[kept->count++] = result;
        else if (tv_is_true(machine, result))
            kept->at[kept->count++] = entries.list->at[i];
    }
    return tv_list_value(kept);
}

static tv_value passed(tv_machine *machine, const tv_code *code) {
    tv_value result = tv_integer_value(true);
    for (uint32_t step = code->first_step; step < code->first_step + code->step_count; step++) {
        tv_outcome outcome = machine->outcomes[step];
        if (outcome == TV_HELD || outcome == TV_DOES_NOT_APPLY)
            continue;
        if (outcome == TV_BROKEN)
            machine->has_blocked[step] = true;
        if (outcome == TV_NOT_DECIDED && result.integer)
            result.kind = TV_VALUE_UNCHECKED;
        /* A need on a whole rule is about those of its subjects that the call has. */
        else if (outcome != TV_NO_SUBJECT || code->slot)
            result = tv_integer_value(false);
    }
    return result;
}

static tv_value failed(tv_machine *machine, const tv_code *code) {
    bool has_failed = false;
    for (uint32_t step = code->first_step; step < code->first_step + code->step_count; step++)
        if (machine->outcomes[step] == TV_BROKEN)
            has_failed = machine->has_blocked[step] = true;
    return tv_integer_value(has_failed);
}

static tv_value find_axes(tv_machine *machine, const tv_code *code) {
    tv_value name = operand(machine, code, 0);
    if (tv_is_missing(name))
        return name;
    for (size_t i = 0; i < machine->program->layouts.count; i++)
        if (are_equal(machine->program->layouts.at[i].name, name.string))
            return (tv_value){.kind = TV_VALUE_AXES, .axes = &machine->program->layouts.at[i]};
    return misfit("it reads the axes of a layout that the rule file does not define");
}

static tv_value axis_names(tv_machine *machine, const tv_code *code) {
    tv_value layout = operand(machine, code, 0);
    return tv_is_missing(layout) ? layout : tv_list_value(layout.axes->names);
}

static tv_value extent(tv_machine *machine, const tv_code *code) {
    tv_value shape = machine->slots[code->slot];
    if (tv_is_missing(shape))
        return shape;
    tv_value layout = operand(machine, code, 0);
    if (tv_is_missing(layout))
        return layout;
    const tv_values *names = layout.axes->names;
    if (names->count != shape.list->count)
        return misfit("it reads an axis of a tensor whose rank is not that of its layout");
    size_t position = 0;
    if (code->opcode == TV_CODE_AXIS) {
        position = layout.axes->positions[code->axis];
    } else {
        tv_value name = operand(machine, code, 1);
        if (tv_is_missing(name))
            return name;
        for (size_t i = 0; i < names->count; i++)
            if (tv_equal(names->at[i].string, name.string))
                position = i + 1;
    }
    return position ? shape.list->at[position - 1]
                    : misfit("it reads an axis that the tensor's layout does not have");
}

tv_handler *const tv_handlers[] = {
    [TV_CODE_SLOT] = fill_slot,
    [TV_CODE_LIST] = make_list,
    [TV_CODE_NOT] = negate,
    [TV_CODE_AND] = conjoin,
    [TV_CODE_OR] = disjoin,
    [TV_CODE_ARITHMETIC] = calculate,
    [TV_CODE_COMPARE] = compare,
    [TV_CODE_IN] = search,
    [TV_CODE_JOIN] = join,
    [TV_CODE_CONDITION] = choose,
    [TV_CODE_INDEX] = look_up,
    [TV_CODE_HAS] = has_value,
    [TV_CODE_CALL] = call,
    [TV_CODE_ALL] = quantify,
    [TV_CODE_EXISTS] = quantify,
    [TV_CODE_MAP] = collect,
    [TV_CODE_FILTER] = collect,
    [TV_CODE_PASSED] = passed,
    [TV_CODE_FAILED] = failed,
    [TV_CODE_FIND_AXES] = find_axes,
    [TV_CODE_AXIS_NAMES] = axis_names,
    [TV_CODE_AXIS] = extent,
    [TV_CODE_NAMED_AXIS] = extent,
};
