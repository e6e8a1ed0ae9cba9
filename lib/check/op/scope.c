/* What names stand for: definitions, their parameters, and the fields of tensors. */
#include "check/op/compiler.h"
#include "core/nearest.h"

static bool is_name(const char *text) {
    static const char letters[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return *text > '9' && !text[strspn(text, letters)] && !tv_equal(text, "in") &&
           !tv_equal(text, "true") && !tv_equal(text, "false");
}

static tv_definition *find_in(const tv_compiler *compiler, const tv_scope *scope,
                              const char *name) {
    if (scope == &compiler->file_scope) {
        uint32_t number = tv_interned(&compiler->file_names, name, strlen(name));
        return number == TV_NONE ? NULL : scope->definitions.at[number];
    }
    for (size_t i = 0; i < scope->definitions.count; i++)
        if (tv_equal(scope->definitions.at[i]->name, name))
            return scope->definitions.at[i];
    return NULL;
}

tv_definition *tv_find_definition(const tv_compiler *compiler, const tv_scope *scope,
                                  const char *name) {
    tv_definition *found = NULL;
    for (; scope && !found; scope = scope->outer)
        found = find_in(compiler, scope, name);
    return found;
}

tv_definition *tv_define(tv_compiler *compiler, tv_scope *scope, const char *name,
                         const tv_yaml *place) {
    if (!is_name(name))
        tv_yaml_fail(place, "\"%s\" is no name: use letters, digits and _", name);
    if (find_in(compiler, scope, name))
        tv_yaml_fail(place, "the name \"%s\" is taken", name);
    if (scope == &compiler->file_scope)
        tv_intern(&compiler->file_names, name, strlen(name));
    tv_definition *definition = TV_NEW(compiler->scratch, tv_definition, 1);
    *definition = (tv_definition){.name = name, .scope = scope};
    TV_PUSH(compiler->scratch, scope->definitions, definition);
    compiler->operations++;
    return definition;
}

/* NULL for a plain name. */
static const tv_syntax *head_of(tv_compiler *compiler, const tv_yaml *entry) {
    if (!strchr(entry->key, '('))
        return NULL;
    tv_expr_error error;
    const tv_syntax *head = tv_parse(compiler->scratch, entry->key, TV_DIALECT_RULE, &error);
    bool is_head = head && head->kind == TV_SYNTAX_CALL && head->child_count;
    for (size_t i = 0; is_head && i < head->child_count; i++)
        is_head = head->children[i]->kind == TV_SYNTAX_NAME;
    if (!is_head)
        tv_yaml_fail(entry, "expected a name, or one with parameters such as f(x, y), found \"%s\"",
                     entry->key);
    return head;
}

void tv_define_all(tv_compiler *compiler, tv_scope *scope, const tv_yaml *map) {
    size_t earlier = scope == &compiler->file_scope ? 0 : scope->definitions.count;
    tv_scope before = {.definitions = {scope->definitions.at, earlier}};
    for (size_t i = 0; i < map->items.count; i++) {
        const tv_yaml *entry = map->items.at[i];
        const tv_syntax *head = head_of(compiler, entry);
        const char *name = head ? head->text : entry->key;
        before.definitions.at = scope->definitions.at;
        if (find_in(compiler, &before, name))
            continue;
        tv_definition *definition = tv_define(compiler, scope, name, entry);
        definition->source = entry;
        definition->head = head;
    }
}

tv_parameter *tv_parameter_of(const tv_compiler *compiler, const tv_code *code) {
    const tv_parameters *parameters = &compiler->program->parameters;
    size_t index = (size_t)code->slot - TV_FIRST_PARAMETER_SLOT;
    return code->opcode == TV_CODE_SLOT && index < parameters->count ? parameters->at[index] : NULL;
}

/* The same value, computed once for a call. */
static const tv_code *remembered(tv_compiler *compiler, const tv_code *code) {
    if (code->opcode == TV_CODE_CONSTANT || code->opcode == TV_CODE_SLOT)
        return code;
    tv_code slot = {TV_CODE_SLOT, compiler->program->slot_count++, .type = code->type};
    return tv_make_code(compiler, slot, &code, 1);
}

static const tv_code *compile_body(tv_compiler *compiler, tv_definition *definition,
                                   const tv_scope *scope) {
    if (definition->is_open)
        tv_yaml_fail(definition->source, "%s is defined in terms of itself", definition->name);
    const tv_yaml *source = compiler->source;
    const char *text = compiler->text;
    definition->is_open = definition->is_used = true;
    compiler->open_definitions++;
    const tv_code *code = tv_compile(compiler, scope, definition->source);
    compiler->open_definitions--;
    definition->is_open = false;
    compiler->source = source;
    compiler->text = text;
    return code;
}

const tv_code *tv_compile_definition(tv_compiler *compiler, tv_definition *definition) {
    if (!definition->code)
        definition->code =
            remembered(compiler, compile_body(compiler, definition, definition->scope));
    return definition->code;
}

static const tv_code *instantiate(tv_compiler *compiler, const tv_scope *scope,
                                  const tv_syntax *call, tv_definition *definition) {
    tv_scope arguments = {.outer = definition->scope};
    for (size_t i = 0; i < call->child_count; i++) {
        const tv_code *argument = tv_compile_syntax(compiler, scope, call->children[i]);
        const char *name = definition->head->children[i]->text;
        tv_define(compiler, &arguments, name, definition->source)->code = argument;
    }
    const tv_code *first = arguments.definitions.at[0]->code;
    if (call->child_count > 1 || !tv_parameter_of(compiler, first))
        return compile_body(compiler, definition, &arguments);
    if (!definition->instances)
        definition->instances =
            TV_NEW(compiler->scratch, const tv_code *, compiler->program->defaults.count);
    const tv_code **instance = &definition->instances[first->slot];
    if (!*instance)
        *instance = remembered(compiler, compile_body(compiler, definition, &arguments));
    return *instance;
}

static void note_mention(tv_compiler *compiler, const tv_definition *definition) {
    if (!definition->source || compiler->open_definitions)
        return;
    for (size_t i = 0; i < compiler->mentioned.count; i++)
        if (tv_equal(compiler->mentioned.at[i]->name, definition->name))
            return;
    TV_PUSH(compiler->scratch, compiler->mentioned, definition);
}

const tv_code *tv_compile_use(tv_compiler *compiler, const tv_scope *scope,
                              const tv_syntax *syntax) {
    tv_definition *definition = tv_find_definition(compiler, scope, syntax->text);
    if (!definition) {
        tv_nearest nearest = {.wanted = syntax->text};
        for (; scope; scope = scope->outer)
            for (size_t i = 0; i < scope->definitions.count; i++)
                tv_nearest_offer(&nearest, scope->definitions.at[i]->name);
        if (tv_equal(syntax->text, "it"))
            tv_compile_fail(compiler, syntax, "`it` is only known in a rule with `each`");
        tv_compile_fail(compiler, syntax, "unknown name \"%s\"; the nearest is \"%s\"",
                        syntax->text, nearest.best);
    }
    note_mention(compiler, definition);
    size_t wanted = definition->head ? definition->head->child_count : 0;
    if (syntax->child_count != wanted)
        tv_compile_fail(compiler, syntax, "%s takes %zu argument%s, found %zu", syntax->text,
                        wanted, wanted == 1 ? "" : "s", syntax->child_count);
    if (wanted)
        return instantiate(compiler, scope, syntax, definition);
    const tv_code *code = tv_compile_definition(compiler, definition);
    tv_parameter *parameter = tv_parameter_of(compiler, code);
    if (parameter)
        parameter->is_read = true;
    return code;
}

const tv_code *tv_compile_axes(tv_compiler *compiler, uint32_t slot) {
    if (compiler->axes[slot])
        return compiler->axes[slot];
    tv_definition *layout = &compiler->layouts[slot];
    const tv_code *name = tv_compile_definition(compiler, layout);
    if (name->type.base != TV_TYPE_STRING || name->type.depth)
        tv_yaml_fail(layout->source, "layout: expected the name of a layout, found %s",
                     tv_type_name(compiler, name->type));
    const tv_code *axes = tv_make_code(compiler, (tv_code){TV_CODE_FIND_AXES}, &name, 1);
    return compiler->axes[slot] = remembered(compiler, axes);
}

static const struct {
    const char *name;
    tv_type type;
    const char *path;
} fields[] = {
    [TV_FIELD_DTYPE] = {"dtype", {TV_TYPE_DTYPE, 0}, "dtype"},
    [TV_FIELD_FORMAT] = {"format", {TV_TYPE_STRING, 0}, "format"},
    [TV_FIELD_RANK] = {"rank", {TV_TYPE_INT, 0}, "shape"},
    [TV_FIELD_SHAPE] = {"shape", {TV_TYPE_INT, 1}, "shape"},
    [TV_FIELD_STRIDE] = {"stride", {TV_TYPE_INT, 1}, "stride"},
    [TV_FIELD_VALUES] = {"values", {TV_TYPE_INT, 1}, "values"},
};

static _Noreturn void refuse_field(tv_compiler *compiler, const tv_syntax *syntax) {
    tv_nearest nearest = {.wanted = syntax->text};
    for (size_t i = 0; i < TV_COUNT(fields); i++)
        tv_nearest_offer(&nearest, fields[i].name);
    tv_nearest_offer(&nearest, "layout");
    tv_nearest_offer(&nearest, "axes");
    for (size_t i = 0; i < compiler->axis_names.keys.count; i++)
        tv_nearest_offer(&nearest, compiler->axis_names.keys.at[i].at);
    tv_compile_fail(compiler, syntax, "unknown field or axis \"%s\"; the nearest is \"%s\"",
                    syntax->text, nearest.best);
}

const tv_code *tv_compile_field(tv_compiler *compiler, const tv_syntax *syntax,
                                const tv_code *tensor, const tv_code *index) {
    if (tensor->type.base != TV_TYPE_TENSOR)
        tv_compile_fail(compiler, syntax, "only a tensor has fields, and this is %s",
                        tv_type_name(compiler, tensor->type));
    uint32_t first_field = tv_parameter_of(compiler, tensor)->fields;
    const char *name = index ? "" : syntax->text;
    for (size_t i = 0; i < TV_COUNT(fields); i++) {
        if (!tv_equal(name, fields[i].name))
            continue;
        tv_code code = {TV_CODE_SLOT, first_field + (uint32_t)i, .type = fields[i].type,
                        .path = tv_format(compiler->arena, "%s.%s", tensor->path, fields[i].path)};
        return tv_make_code(compiler, code, NULL, 0);
    }
    uint32_t axis = tv_interned(&compiler->axis_names, name, strlen(name));
    if (!index && axis == TV_NONE && !tv_equal(name, "layout") && !tv_equal(name, "axes"))
        refuse_field(compiler, syntax);
    if (!compiler->layouts[tensor->slot].source)
        tv_compile_fail(compiler, syntax, "%s has no `layout`, so its axes have no names",
                        tv_parameter_of(compiler, tensor)->name);
    const tv_code *operands[] = {tv_compile_axes(compiler, tensor->slot), index};
    if (tv_equal(name, "layout"))
        return compiler->layouts[tensor->slot].code;
    tv_code code = {index ? TV_CODE_NAMED_AXIS : TV_CODE_AXIS, first_field + TV_FIELD_SHAPE,
                    .axis = axis, .type = {TV_TYPE_INT, 0},
                    .path = tv_format(compiler->arena, "%s.shape", tensor->path)};
    if (tv_equal(name, "axes")) {
        code.opcode = TV_CODE_AXIS_NAMES;
        code.type = (tv_type){TV_TYPE_STRING, 1};
    }
    if (code.opcode != TV_CODE_AXIS)
        return tv_make_code(compiler, code, operands, index ? 2 : 1);
    uint32_t key[] = {tensor->slot, axis};
    uint32_t number = tv_intern(&compiler->extent_keys, key, sizeof key);
    if (number == compiler->extents.count)
        TV_PUSH(compiler->scratch, compiler->extents,
                remembered(compiler, tv_make_code(compiler, code, operands, 1)));
    return compiler->extents.at[number];
}

void tv_compile_unused(tv_compiler *compiler, const tv_scope *scope) {
    for (size_t i = 0; i < scope->definitions.count; i++)
        if (!scope->definitions.at[i]->head)
            tv_compile_definition(compiler, scope->definitions.at[i]);
    /* The types in one with parameters are not known until it is used. */
    for (size_t i = 0; i < scope->definitions.count; i++) {
        const tv_definition *definition = scope->definitions.at[i];
        if (definition->head && !definition->is_used)
            tv_yaml_fail(definition->source, "nothing uses %s", definition->source->key);
    }
}
