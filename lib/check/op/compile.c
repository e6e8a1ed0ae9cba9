/* Literals, operators and their types. */
#include "check/op/compiler.h"
#include "check/op/limits.h"

static const tv_type bool_type = {TV_TYPE_BOOL, 0};
static const tv_type int_type = {TV_TYPE_INT, 0};
static const tv_type string_type = {TV_TYPE_STRING, 0};

void tv_compile_fail(const tv_compiler *compiler, const tv_syntax *syntax, const char *format,
                     ...) {
    va_list arguments;
    va_start(arguments, format);
    tv_expr_error error = {.offset = syntax->start,
                           .message = tv_vformat(compiler->scratch, format, arguments)};
    va_end(arguments);
    tv_yaml_fail(compiler->source, "%s: %s", compiler->source->key,
                 tv_expr_error_text(compiler->scratch, compiler->text, &error));
}

const char *tv_type_name(tv_compiler *compiler, tv_type type) {
    static const char *const one[] = {"anything", "a bool",  "an integer", "a float",
                                      "a string", "a dtype", "a chip",     "a tensor"};
    static const char *const many[] = {"anything", "bools",  "integers", "floats",
                                       "strings",  "dtypes", "chips",    "tensors"};
    if (!type.depth)
        return one[type.base];
    const char *entries = many[type.base];
    while (--type.depth)
        entries = tv_format(compiler->scratch, "lists of %s", entries);
    return tv_format(compiler->scratch, "a list of %s", entries);
}

static bool is_number(tv_type type) {
    return !type.depth && (type.base == TV_TYPE_INT || type.base == TV_TYPE_FLOAT);
}

/* Whether a value of type `found` is also one of type `wanted`. */
static bool fits(tv_type found, tv_type wanted) {
    if (found.base == TV_TYPE_ANY)
        return found.depth <= wanted.depth;
    return found.depth == wanted.depth &&
           (found.base == wanted.base ||
            (found.base == TV_TYPE_INT && wanted.base == TV_TYPE_FLOAT));
}

static void expect_type(tv_compiler *compiler, const tv_syntax *syntax, tv_type found,
                        tv_type wanted) {
    if (!fits(found, wanted))
        tv_compile_fail(compiler, syntax, "expected %s, found %s", tv_type_name(compiler, wanted),
                        tv_type_name(compiler, found));
}

const tv_code *tv_expect(tv_compiler *compiler, const tv_syntax *syntax, const tv_code *code,
                         tv_type type) {
    expect_type(compiler, syntax, code->type, type);
    return code;
}

/* The type that holds both; `syntax` is where the second comes from. */
static tv_type common_type(tv_compiler *compiler, const tv_syntax *syntax, tv_type first,
                           tv_type second) {
    if (first.base == TV_TYPE_TENSOR || second.base == TV_TYPE_TENSOR)
        tv_compile_fail(compiler, syntax,
                        "a tensor is no value; use a field such as .shape, or `each` for several");
    if (fits(first, second))
        return second;
    expect_type(compiler, syntax, second, first);
    return first;
}

static void count_operations(tv_compiler *compiler, size_t count) {
    compiler->operations += count;
    if (compiler->operations > TV_RULE_FILE_OPERATIONS)
        tv_yaml_fail(compiler->source, "written out, the rules have more than %d operations",
                     TV_RULE_FILE_OPERATIONS);
}

static void check_depth(const tv_compiler *compiler, unsigned depth) {
    if (depth > TV_RULE_DEPTH)
        tv_yaml_fail(compiler->source,
                     "with its definitions, an expression nests more than %d deep", TV_RULE_DEPTH);
}

const tv_code *tv_make_code(tv_compiler *compiler, tv_code code, const tv_code *const *operands,
                            size_t count) {
    code.operands = count ? tv_copy(compiler->arena, operands, count, sizeof *operands) : NULL;
    code.operand_count = count;
    code.weight = 1 + code.step_count;
    for (size_t i = 0; i < count; i++) {
        /* What fills a slot is evaluated once, however often the slot is read. */
        code.weight += code.opcode == TV_CODE_SLOT ? 0 : operands[i]->weight;
        code.depth = operands[i]->depth >= code.depth ? operands[i]->depth + 1 : code.depth;
        code.path = code.path ? code.path : operands[i]->path;
    }
    count_operations(compiler, code.weight);
    check_depth(compiler, code.depth);
    if (code.type.depth > TV_RULE_LIST_DEPTH)
        tv_yaml_fail(compiler->source, "lists nest more than %d deep", TV_RULE_LIST_DEPTH);
    return tv_copy(compiler->arena, &code, 1, sizeof code);
}

const tv_code *tv_make_constant(tv_compiler *compiler, tv_value value, tv_type type) {
    return tv_make_code(compiler, (tv_code){.constant = value, .type = type}, NULL, 0);
}

const tv_code *tv_make_not(tv_compiler *compiler, const tv_code *truth) {
    return tv_make_code(compiler, (tv_code){TV_CODE_NOT, .type = bool_type}, &truth, 1);
}

static const tv_code *make_string(tv_compiler *compiler, const char *text, size_t size) {
    tv_value string = tv_string_value(tv_string(compiler->arena, text, size));
    return tv_make_constant(compiler, string, string_type);
}

static const tv_code *make_list(tv_compiler *compiler, const tv_syntax *syntax, tv_codes entries) {
    tv_type type = {TV_TYPE_ANY, 0};
    bool is_constant = true;
    for (size_t i = 0; i < entries.count; i++) {
        type = common_type(compiler, syntax, type, entries.at[i]->type);
        is_constant &= entries.at[i]->opcode == TV_CODE_CONSTANT;
    }
    type.depth++;
    if (!is_constant)
        return tv_make_code(compiler, (tv_code){TV_CODE_LIST, .type = type}, entries.at,
                            entries.count);
    tv_values *list = tv_values_make(compiler->arena, entries.count);
    for (size_t i = 0; i < entries.count; i++)
        list->at[i] = entries.at[i]->constant;
    return tv_make_constant(compiler, tv_list_value(list), type);
}

static tv_codes compile_children(tv_compiler *compiler, const tv_scope *scope,
                                 const tv_syntax *syntax) {
    tv_codes codes = {TV_NEW(compiler->scratch, const tv_code *, syntax->child_count),
                      syntax->child_count};
    for (size_t i = 0; i < codes.count; i++)
        codes.at[i] = tv_compile_syntax(compiler, scope, syntax->children[i]);
    return codes;
}

static tv_type entry_type(tv_compiler *compiler, const tv_syntax *syntax, const tv_code *list) {
    if (!list->type.depth)
        tv_compile_fail(compiler, syntax, "expected a list, found %s",
                        tv_type_name(compiler, list->type));
    return (tv_type){list->type.base, list->type.depth - 1};
}

/* `syntax` is that of the right side. */
static const tv_code *compile_binary(tv_compiler *compiler, const tv_syntax *syntax,
                                     const tv_code *left, const tv_code *right) {
    tv_operator operation = syntax->joined_by;
    const tv_code *operands[] = {left, right};
    tv_code code = {TV_CODE_COMPARE, .operation = operation, .type = bool_type};
    if (operation == TV_OP_IN) {
        code.opcode = TV_CODE_IN;
        common_type(compiler, syntax, left->type, entry_type(compiler, syntax, right));
    } else if (operation == TV_OP_EQUAL || operation == TV_OP_NOT_EQUAL) {
        tv_type type = common_type(compiler, syntax, left->type, right->type);
        code.operation = is_number(type) ? operation : TV_OP_EQUAL;
    } else if (operation == TV_OP_ADD && left->type.depth) {
        code.opcode = TV_CODE_JOIN;
        code.type = common_type(compiler, syntax, left->type, right->type);
    } else {
        bool is_arithmetic = operation <= TV_OP_REMAINDER;
        for (size_t i = 0; i < 2; i++)
            if (is_arithmetic ? !fits(operands[i]->type, int_type) : !is_number(operands[i]->type))
                tv_compile_fail(compiler, syntax, "%s takes %s, but its %s side is %s",
                                tv_operator_text(operation), is_arithmetic ? "integers" : "numbers",
                                i ? "right" : "left", tv_type_name(compiler, operands[i]->type));
        if (is_arithmetic)
            code = (tv_code){TV_CODE_ARITHMETIC, .operation = operation, .type = int_type};
    }
    if (code.opcode == TV_CODE_COMPARE)
        code.orders = tv_orders_of(code.operation);
    const tv_code *result = tv_make_code(compiler, code, operands, 2);
    return operation != code.operation ? tv_make_not(compiler, result) : result;
}

static const tv_code *compile_chain(tv_compiler *compiler, const tv_syntax *syntax,
                                    tv_codes operands) {
    tv_operator operation = syntax->children[1]->joined_by;
    if (operation == TV_OP_AND || operation == TV_OP_OR) {
        for (size_t i = 0; i < operands.count; i++)
            tv_expect(compiler, syntax->children[i], operands.at[i], bool_type);
        tv_code code = {operation == TV_OP_AND ? TV_CODE_AND : TV_CODE_OR, .type = bool_type};
        return tv_make_code(compiler, code, operands.at, operands.count);
    }
    const tv_code *result = operands.at[0];
    for (size_t i = 1; i < operands.count; i++)
        result = compile_binary(compiler, syntax->children[i], result, operands.at[i]);
    return result;
}

static const tv_code *compile_operator(tv_compiler *compiler, const tv_syntax *syntax,
                                       tv_codes operands) {
    const tv_code **at = operands.at;
    tv_syntax *const *children = syntax->children;
    tv_code code;
    switch (syntax->kind) {
    case TV_SYNTAX_LIST:
        return make_list(compiler, syntax, operands);
    case TV_SYNTAX_CHAIN:
        return compile_chain(compiler, syntax, operands);
    case TV_SYNTAX_NOT:
        return tv_make_not(compiler, tv_expect(compiler, children[0], at[0], bool_type));
    case TV_SYNTAX_NEGATE: {
        const tv_code *sides[] = {tv_make_constant(compiler, tv_integer_value(0), int_type),
                                  tv_expect(compiler, children[0], at[0], int_type)};
        code = (tv_code){TV_CODE_ARITHMETIC, .operation = TV_OP_SUBTRACT, .type = int_type};
        return tv_make_code(compiler, code, sides, 2);
    }
    case TV_SYNTAX_CONDITION:
        tv_expect(compiler, children[0], at[0], bool_type);
        code = (tv_code){TV_CODE_CONDITION, .path = at[1]->path ? at[1]->path : at[2]->path,
                         .type = common_type(compiler, children[2], at[1]->type, at[2]->type)};
        return tv_make_code(compiler, code, at, 3);
    case TV_SYNTAX_FIELD:
        return tv_compile_field(compiler, syntax, at[0], NULL);
    default:
        if (at[0]->type.base == TV_TYPE_TENSOR)
            return tv_compile_field(compiler, syntax, at[0],
                                    tv_expect(compiler, children[1], at[1], string_type));
        tv_expect(compiler, children[1], at[1], int_type);
        code = (tv_code){TV_CODE_INDEX, .type = entry_type(compiler, children[0], at[0])};
        return tv_make_code(compiler, code, at, 2);
    }
}

static const tv_code *compile_node(tv_compiler *compiler, const tv_scope *scope,
                                   const tv_syntax *syntax) {
    switch (syntax->kind) {
    case TV_SYNTAX_INTEGER:
        return tv_make_constant(compiler, tv_integer_value(syntax->integer), int_type);
    case TV_SYNTAX_BOOL:
        return tv_make_constant(compiler, tv_integer_value(syntax->integer), bool_type);
    case TV_SYNTAX_FLOAT:
        return tv_make_constant(compiler, (tv_value){.kind = TV_VALUE_REAL, .real = syntax->real},
                                (tv_type){TV_TYPE_FLOAT, 0});
    case TV_SYNTAX_STRING:
        return make_string(compiler, syntax->text, strlen(syntax->text));
    case TV_SYNTAX_NAME:
        return tv_compile_use(compiler, scope, syntax);
    case TV_SYNTAX_CALL:
        return tv_compile_call(compiler, scope, syntax);
    case TV_SYNTAX_METHOD_CALL:
        return tv_compile_loop(compiler, scope, syntax);
    default:
        return compile_operator(compiler, syntax, compile_children(compiler, scope, syntax));
    }
}

const tv_code *tv_compile_syntax(tv_compiler *compiler, const tv_scope *scope,
                                 const tv_syntax *syntax) {
    check_depth(compiler, ++compiler->depth);
    const tv_code *code = compile_node(compiler, scope, syntax);
    compiler->depth--;
    return code;
}

typedef struct {
    tv_compiler *compiler;
    tv_syntax *syntax;
    tv_expr_error error;
} parsing;

static void run_parser(void *argument) {
    parsing *job = argument;
    job->syntax =
        tv_parse(job->compiler->scratch, job->compiler->text, TV_DIALECT_RULE, &job->error);
}

/* Makes `text`, which is all or part of `source`, the expression being compiled. */
static const tv_syntax *parse(tv_compiler *compiler, const tv_yaml *source, const char *text) {
    compiler->source = source;
    compiler->text = text;
    count_operations(compiler, 1 + strlen(text) / 4);
    parsing job = {.compiler = compiler};
    tv_error error;
    if (!tv_try(compiler->scratch, run_parser, &job, &error))
        tv_raise(compiler->scratch, error.code, "%s:%zu: %s", compiler->program->source.file.name,
                 source->line, error.message);
    if (!job.syntax)
        tv_yaml_fail(source, "%s: %s%s%s", source->key,
                     tv_expr_error_text(compiler->scratch, text, &job.error),
                     job.error.hint ? "; " : "", job.error.hint ? job.error.hint : "");
    return job.syntax;
}

const tv_code *tv_compile(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *source) {
    if (source->kind != TV_YAML_LIST)
        return tv_compile_syntax(compiler, scope, parse(compiler, source, tv_yaml_text(source)));
    tv_codes entries = {0};
    check_depth(compiler, ++compiler->depth);
    for (size_t i = 0; i < source->items.count; i++) {
        const tv_code *entry = tv_compile(compiler, scope, source->items.at[i]);
        TV_PUSH(compiler->scratch, entries, entry);
    }
    compiler->depth--;
    compiler->source = source;
    compiler->text = "[...]";
    return make_list(compiler, &(tv_syntax){0}, entries);
}

const tv_code *tv_compile_condition(tv_compiler *compiler, const tv_scope *scope,
                                    const tv_yaml *source) {
    const tv_syntax *syntax = parse(compiler, source, tv_yaml_text(source));
    return tv_expect(compiler, syntax, tv_compile_syntax(compiler, scope, syntax), bool_type);
}

const tv_code *tv_compile_need(tv_compiler *compiler, const tv_scope *scope,
                               const tv_yaml *source) {
    const tv_syntax *syntax = parse(compiler, source, tv_yaml_text(source));
    const tv_code *rule = tv_compile_needed_rule(compiler, scope, syntax);
    return rule
               ? rule
               : tv_expect(compiler, syntax, tv_compile_syntax(compiler, scope, syntax), bool_type);
}

/* The } that ends the expression at `text`, or the end of the text. */
static const char *closing_brace(const char *text) {
    char quote = 0;
    for (; *text && (quote || *text != '}'); text++) {
        if (quote && *text == '\\' && text[1])
            text++;
        else if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
    }
    return text;
}

tv_codes tv_compile_text(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *source) {
    tv_codes parts = {0};
    for (const char *at = tv_yaml_text(source); *at;) {
        const tv_code *part;
        size_t plain = strcspn(at, "{}");
        compiler->source = source;
        if (plain || at[0] == at[1]) {
            count_operations(compiler, plain / 4);
            part = make_string(compiler, at, plain ? plain : 1);
            at += plain ? plain : 2;
        } else {
            const char *end = closing_brace(at + 1);
            if (*at == '}' || !*end)
                tv_yaml_fail(source, "%s: a %c has no partner; write it twice to print it",
                             source->key, *at);
            const char *text = tv_string(compiler->scratch, at + 1, (size_t)(end - at - 1));
            part = tv_compile_syntax(compiler, scope, parse(compiler, source, text));
            if (part->type.base == TV_TYPE_TENSOR) {
                const char *name = tv_parameter_of(compiler, part)->name;
                part = tv_make_constant(compiler, tv_string_value(name), string_type);
            }
            at = end + 1;
        }
        TV_PUSH(compiler->arena, parts, part);
    }
    return parts;
}
