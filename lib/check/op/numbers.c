/* Exact arithmetic on the machine's values, and the terms that go with it during a proof. */
#include "check/op/limits.h"
#include "check/op/machine.h"

const tv_value tv_out_of_steps = {.kind = TV_VALUE_FAULT, .string = "it takes too many steps"};

static tv_value fault(const char *why) {
    return (tv_value){.kind = TV_VALUE_FAULT, .string = why};
}

static bool fits_64_bits(tv_wide number) {
    return number >= INT64_MIN && number <= INT64_MAX;
}

tv_wide tv_wide_of(tv_value integer) {
    return integer.kind == TV_VALUE_WIDE ? *integer.wide : integer.integer;
}

static tv_value value_of(tv_machine *machine, tv_wide number) {
    if (fits_64_bits(number))
        return tv_integer_value((int64_t)number);
    return (tv_value){.kind = TV_VALUE_WIDE,
                      .wide = tv_copy(machine->arena, &number, 1, sizeof number)};
}

static tv_term constant_term(tv_terms *terms, tv_wide number) {
    if (fits_64_bits(number))
        return tv_term_constant(terms, (int64_t)number);
    const int64_t base = INT64_C(1) << 62;
    tv_term high = constant_term(terms, number / base);
    high = tv_term_exact(terms, TV_OP_MULTIPLY, high, tv_term_constant(terms, base));
    return tv_term_exact(terms, TV_OP_ADD, high, constant_term(terms, number % base));
}

/* `result` with the term of the operation that gave it. */
static tv_value traced(tv_machine *machine, tv_value result, tv_operator operation, tv_value left,
                       tv_value right) {
    if (!(left.term | right.term) || !machine->trace)
        return result;
    tv_terms *terms = machine->trace->terms;
    if (terms->nodes.count > TV_PROOF_TERMS || tv_is_missing(result)) {
        machine->trace->is_incomplete = true;
        return result;
    }
    tv_term a = left.term ? left.term : constant_term(terms, tv_wide_of(left));
    tv_term b = right.term ? right.term : constant_term(terms, tv_wide_of(right));
    tv_term term = tv_term_exact(terms, operation, a, b);
    result.term = tv_term_is_constant(terms, term, NULL) ? TV_FALSE : term;
    return result;
}

static void note(tv_machine *machine, tv_term fact, bool is_pin) {
    TV_PUSH(machine->arena, machine->trace->branches, (tv_branch){fact, is_pin, machine->step});
}

void tv_note_branch(tv_machine *machine, tv_value truth) {
    if (machine->trace)
        note(machine, truth.integer ? truth.term : tv_term_not(machine->trace->terms, truth.term),
             false);
}

int64_t tv_pin(tv_machine *machine, tv_value integer) {
    tv_wide number = tv_wide_of(integer);
    if (integer.term) {
        tv_value is_here = tv_compare(machine, TV_OP_EQUAL, integer, value_of(machine, number));
        if (is_here.term)
            note(machine, is_here.term, true);
    }
    return number < INT64_MIN ? INT64_MIN : number > INT64_MAX ? INT64_MAX : (int64_t)number;
}

/* False if the result needs more than 128 bits. */
static bool compute(tv_operator operation, tv_wide a, tv_wide b, tv_wide *result) {
    switch (operation) {
    case TV_OP_ADD:
        return !__builtin_add_overflow(a, b, result);
    case TV_OP_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case TV_OP_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case TV_OP_DIVIDE:
        if (b == -1)
            return !__builtin_sub_overflow(0, a, result);
        *result = a / b;
        return true;
    case TV_OP_REMAINDER:
        *result = b == -1 ? 0 : a % b;
        return true;
    default:
        *result = (a < b) == (operation == TV_OP_MIN) ? a : b;
        return true;
    }
}

static __attribute__((noinline)) tv_value
exact_arithmetic(tv_machine *machine, tv_operator operation, tv_value left, tv_value right) {
    if (tv_is_missing(left) || tv_is_missing(right))
        return tv_is_missing(left) ? left : right;
    if ((operation == TV_OP_DIVIDE || operation == TV_OP_REMAINDER) &&
        tv_is_true(machine, tv_compare(machine, TV_OP_EQUAL, right, tv_integer_value(0))))
        return fault("it divides by zero");
    tv_wide number;
    tv_value result = compute(operation, tv_wide_of(left), tv_wide_of(right), &number)
                          ? value_of(machine, number)
                          : fault("a number in it needs more than 128 bits");
    return traced(machine, result, operation, left, right);
}

/* False unless the answer is an int64_t. */
static bool compute_small(tv_operator operation, int64_t a, int64_t b, int64_t *result) {
    switch (operation) {
    case TV_OP_ADD:
        return tv_add(a, b, result);
    case TV_OP_SUBTRACT:
        return tv_subtract(a, b, result);
    case TV_OP_MULTIPLY:
        return tv_multiply(a, b, result);
    case TV_OP_DIVIDE:
        return tv_divide(a, b, result);
    case TV_OP_REMAINDER:
        return tv_remainder(a, b, result);
    default:
        *result = (a < b) == (operation == TV_OP_MIN) ? a : b;
        return true;
    }
}

tv_value tv_arithmetic(tv_machine *machine, tv_operator operation, tv_value left, tv_value right) {
    int64_t result;
    if (tv_is_plain(left) && tv_is_plain(right) &&
        compute_small(operation, left.integer, right.integer, &result))
        return tv_integer_value(result);
    return exact_arithmetic(machine, operation, left, right);
}

static double real_of(tv_machine *machine, tv_value number) {
    if (number.kind == TV_VALUE_REAL)
        return number.real;
    tv_pin(machine, number);
    return (double)tv_wide_of(number);
}

tv_value tv_compare(tv_machine *machine, tv_operator operation, tv_value left, tv_value right) {
    unsigned orders = tv_orders_of(operation);
    if (left.kind == TV_VALUE_REAL || right.kind == TV_VALUE_REAL) {
        double a = real_of(machine, left);
        double b = real_of(machine, right);
        return tv_integer_value(orders >> (a < b ? 0 : a == b ? 1 : a > b ? 2 : 3) & 1);
    }
    tv_wide a = tv_wide_of(left);
    tv_wide b = tv_wide_of(right);
    return traced(machine, tv_integer_value(orders >> ((a >= b) + (a > b)) & 1), operation, left,
                  right);
}

tv_value tv_not(tv_machine *machine, tv_value truth) {
    tv_value opposite = tv_integer_value(!truth.integer);
    if (truth.term && machine->trace)
        opposite.term = tv_term_not(machine->trace->terms, truth.term);
    return opposite;
}

tv_value tv_connect(tv_machine *machine, tv_operator operation, tv_value left, tv_value right) {
    bool decisive = operation == TV_OP_OR;
    if (tv_is_missing(right))
        return tv_is_true(machine, left) == decisive ? tv_integer_value(decisive) : right;
    if (!right.term)
        return right.integer == decisive ? right : left;
    tv_value result = tv_integer_value(left.integer == decisive ? decisive : right.integer);
    return traced(machine, result, operation, left, right);
}
