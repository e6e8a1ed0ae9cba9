/* Reads what a rule file says before its rules: the op, its revisions, layouts and signature. */
#include <stdlib.h>

#include "check/op/call.h"
#include "check/op/compiler.h"
#include "check/op/examples.h"
#include "check/op/limits.h"
#include "core/limits.h"

const char *const tv_section_names[TV_SECTION_COUNT] = {"inputs", "outputs", "attrs"};

static const char *keep(tv_compiler *compiler, const char *text) {
    return tv_string(compiler->arena, text, strlen(text));
}

static void define(tv_compiler *compiler, const char *name, tv_code code, const tv_yaml *place) {
    tv_define(compiler, &compiler->file_scope, name, place)->code =
        tv_make_code(compiler, code, NULL, 0);
}

/* Last, and only where the file has no use of its own for the name: a later release may then add a
 * dtype or a chip without changing what any file means. */
static void offer(tv_compiler *compiler, const char *name, tv_code code) {
    if (!tv_find_definition(compiler, &compiler->file_scope, name))
        define(compiler, name, code, compiler->source);
}

static void offer_enumerators(tv_compiler *compiler, const tv_name_set *set, tv_base_type type) {
    for (int i = 1; i < set->count; i++)
        offer(compiler, set->names[i], (tv_code){.constant = tv_integer_value(i), .type = {type}});
}

static void offer_general_names(tv_compiler *compiler) {
    const tv_parameters *inputs = &compiler->program->sorted[TV_INPUTS];
    tv_values *names = tv_values_make(compiler->arena, inputs->count);
    for (size_t i = 0; i < inputs->count; i++)
        names->at[i] = tv_string_value(inputs->at[i]->name);
    offer(compiler, "input_names",
          (tv_code){.constant = tv_list_value(names), .type = {TV_TYPE_STRING, 1}});
    offer(compiler, "other_inputs",
          (tv_code){TV_CODE_SLOT, TV_SLOT_OTHER_INPUTS, .type = {TV_TYPE_STRING, 1},
                    .path = "op.inputs"});
    offer(compiler, "target",
          (tv_code){TV_CODE_SLOT, TV_SLOT_TARGET, .type = {TV_TYPE_CHIP}, .path = "target"});
    offer(compiler, "revision",
          (tv_code){TV_CODE_SLOT, TV_SLOT_REVISION, .type = {TV_TYPE_STRING}});
    offer_enumerators(compiler, &tv_dtypes, TV_TYPE_DTYPE);
    offer_enumerators(compiler, &tv_targets, TV_TYPE_CHIP);
}

static void load_revisions(tv_compiler *compiler, const tv_yaml *file) {
    tv_program *program = compiler->program;
    const tv_yaml *list = tv_yaml_list(tv_yaml_find(file, "revisions"));
    if (list->items.count > TV_RULE_FILE_REVISIONS)
        tv_yaml_fail(list, "an op may have at most %d revisions", TV_RULE_FILE_REVISIONS);
    const char **names = TV_NEW(compiler->arena, const char *, list->items.count + 1);
    for (size_t i = 0; i < list->items.count; i++) {
        names[i] = keep(compiler, tv_yaml_text(list->items.at[i]));
        if (tv_yaml_choice(list->items.at[i], names) < i)
            tv_yaml_fail(list->items.at[i], "the revision \"%s\" is given twice", names[i]);
    }
    program->revisions = (tv_strings){names, list->items.count};
    const tv_yaml *chosen = tv_yaml_find(file, "default_revision");
    if (chosen && !list->items.count)
        tv_yaml_fail(chosen, "default_revision needs a list of `revisions`");
    program->default_revision = chosen ? tv_yaml_choice(chosen, names) : list->items.count;
}

static void load_layouts(tv_compiler *compiler, const tv_yaml *map) {
    for (size_t i = 0; i < map->items.count; i++) {
        const tv_yaml *axes = tv_yaml_list(map->items.at[i]);
        if (axes->items.count > TV_MAX_RANK)
            tv_yaml_fail(axes, "a layout may have at most %d axes", TV_MAX_RANK);
        for (size_t j = 0; j < axes->items.count; j++) {
            const char *name = tv_yaml_text(axes->items.at[j]);
            tv_intern(&compiler->axis_names, name, strlen(name));
        }
    }
    for (size_t i = 0; i < map->items.count; i++) {
        const tv_yaml *axes = map->items.at[i];
        tv_axes layout = {keep(compiler, axes->key),
                          tv_values_make(compiler->arena, axes->items.count),
                          TV_NEW(compiler->arena, uint8_t, compiler->axis_names.keys.count)};
        for (size_t j = 0; j < axes->items.count; j++) {
            const char *name = axes->items.at[j]->text;
            uint32_t number = tv_interned(&compiler->axis_names, name, strlen(name));
            if (layout.positions[number])
                tv_yaml_fail(axes, "the layout %s has the axis %s twice", layout.name, name);
            layout.positions[number] = (uint8_t)(j + 1);
            layout.names->at[j] = tv_string_value(keep(compiler, name));
        }
        TV_PUSH(compiler->arena, compiler->program->layouts, layout);
        define(compiler, layout.name,
               (tv_code){.constant = tv_string_value(layout.name), .type = {TV_TYPE_STRING}}, axes);
    }
}

static tv_value load_default(tv_compiler *compiler, tv_attr_kind takes, const tv_yaml *source) {
    if (takes == TV_TAKES_STRING)
        return tv_string_value(keep(compiler, tv_yaml_text(source)));
    tv_attr given = tv_yaml_attr(compiler->scratch, source);
    tv_value value = tv_attr_value(compiler->arena, takes, &given);
    if (tv_is_missing(value))
        tv_yaml_fail(source, "default: expected %s", tv_attr_kind_name(takes));
    return value;
}

static void load_parameter(tv_compiler *compiler, tv_section section, const tv_yaml *entry) {
    static const char *const tensor_keys[] = {"optional", "layout", "as", NULL};
    static const char *const attr_keys[] = {"type", "default", "optional", "as", NULL};
    static const char *const kinds[] = {"int", "flag", "bool", "float", "string", "ints", NULL};
    static const tv_type types[] = {{TV_TYPE_INT},   {TV_TYPE_INT},    {TV_TYPE_BOOL},
                                    {TV_TYPE_FLOAT}, {TV_TYPE_STRING}, {TV_TYPE_INT, 1}};
    static const char *const truths[] = {"false", "true", NULL};
    tv_program *program = compiler->program;
    tv_yaml_map(entry, section == TV_ATTRS ? attr_keys : tensor_keys);
    const tv_yaml *optional = tv_yaml_find(entry, "optional");
    const tv_yaml *fallback = tv_yaml_find(entry, "default");

    tv_parameter *parameter = TV_NEW(compiler->arena, tv_parameter, 1);
    *parameter = (tv_parameter){
        .name = keep(compiler, entry->key),
        .path = tv_format(compiler->arena, "op.%s.%s", tv_section_names[section], entry->key),
        .section = section,
        .slot = (uint32_t)program->defaults.count,
        .is_required = !(optional && tv_yaml_choice(optional, truths)) && !fallback};
    tv_code code = {TV_CODE_SLOT, parameter->slot, .type = {TV_TYPE_TENSOR},
                    .path = parameter->path};
    if (section == TV_ATTRS) {
        parameter->takes = (tv_attr_kind)tv_yaml_choice(tv_yaml_require(entry, "type"), kinds);
        code.type = types[parameter->takes];
    }
    tv_value value = fallback ? load_default(compiler, parameter->takes, fallback)
                              : (tv_value){.kind = TV_VALUE_ABSENT};
    TV_PUSH(compiler->arena, program->defaults, value);
    TV_PUSH(compiler->arena, program->parameters, parameter);
    TV_PUSH(compiler->arena, program->sorted[section], parameter);
    const tv_yaml *alias = tv_yaml_find(entry, "as");
    if (!alias && tv_find_definition(compiler, &compiler->file_scope, parameter->name))
        tv_yaml_fail(entry, "the name \"%s\" is taken; add `as: NAME` to give rules another for it",
                     parameter->name);
    define(compiler, alias ? tv_yaml_text(alias) : parameter->name, code, alias ? alias : entry);
    compiler->layouts[parameter->slot] =
        (tv_definition){.name = tv_format(compiler->scratch, "the layout of %s", entry->key),
                        .source = tv_yaml_find(entry, "layout"),
                        .scope = &compiler->file_scope};
}

static void add_field_slots(tv_compiler *compiler) {
    tv_program *program = compiler->program;
    for (size_t i = 0; i < program->parameters.count; i++) {
        tv_parameter *parameter = program->parameters.at[i];
        parameter->fields = (uint32_t)program->defaults.count;
        for (size_t field = 0; parameter->section != TV_ATTRS && field < TV_FIELD_COUNT; field++)
            TV_PUSH(compiler->arena, program->defaults, (tv_value){.kind = TV_VALUE_ABSENT});
    }
    program->slot_count = (uint32_t)program->defaults.count;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(tv_parameter *const *)a)->name, (*(tv_parameter *const *)b)->name);
}

static void load_signature(tv_compiler *compiler, const tv_yaml *file) {
    tv_program *program = compiler->program;
    const tv_yaml *sections[TV_SECTION_COUNT];
    program->slot_count = TV_FIRST_PARAMETER_SLOT;
    for (size_t i = 0; i < TV_SECTION_COUNT; i++) {
        sections[i] = tv_yaml_map(tv_yaml_find(file, tv_section_names[i]), NULL);
        program->slot_count += (uint32_t)sections[i]->items.count;
    }
    compiler->layouts = TV_NEW(compiler->scratch, tv_definition, program->slot_count);
    compiler->axes = TV_NEW(compiler->scratch, const tv_code *, program->slot_count);
    while (program->defaults.count < TV_FIRST_PARAMETER_SLOT)
        TV_PUSH(compiler->arena, program->defaults, (tv_value){.kind = TV_VALUE_ABSENT});
    program->defaults.at[TV_NO_SLOT] = (tv_value){0};
    program->defaults.at[TV_SLOT_OTHER_INPUTS] = tv_list_value(tv_values_make(compiler->arena, 0));
    for (size_t i = 0; i < TV_SECTION_COUNT; i++) {
        for (size_t j = 0; j < sections[i]->items.count; j++)
            load_parameter(compiler, (tv_section)i, sections[i]->items.at[j]);
        if (program->sorted[i].count)
            qsort(program->sorted[i].at, program->sorted[i].count, sizeof(tv_parameter *), by_name);
    }
}

static void load_identity(tv_compiler *compiler, const tv_yaml *file) {
    static const char *const policies[] = {"unknown", "not_checked", NULL};
    tv_program *program = compiler->program;
    const tv_yaml *type = tv_yaml_require(file, "op");
    const tv_yaml *prefix = tv_yaml_require(file, "prefix");
    program->source.type = keep(compiler, tv_yaml_text(type));
    program->prefix = keep(compiler, tv_yaml_text(prefix));
    program->type_line = type->line;
    program->prefix_line = prefix->line;
    if (!tv_is_rule_id(program->prefix) || strchr(program->prefix, '.'))
        tv_yaml_fail(prefix,
                     "prefix is \"%s\", expected one word of lower-case letters, digits and _",
                     program->prefix);
    const tv_yaml *policy = tv_yaml_find(file, "without_values");
    program->passes_without_values = policy && tv_yaml_choice(policy, policies);
}

/* A mistake must not wait for the day that a rule uses it. */
static void compile_unused(tv_compiler *compiler) {
    for (uint32_t slot = 0; slot < TV_FIRST_PARAMETER_SLOT + compiler->program->parameters.count;
         slot++)
        if (compiler->layouts[slot].source)
            tv_compile_axes(compiler, slot);
    tv_compile_unused(compiler, &compiler->file_scope);
}

const tv_program *tv_load_program(tv_arena *arena, tv_text_file file, bool skips_examples) {
    static const char *const keys[] = {"op",
                                       "prefix",
                                       "revisions",
                                       "default_revision",
                                       "required_rule",
                                       "without_values",
                                       "layouts",
                                       "inputs",
                                       "outputs",
                                       "attrs",
                                       "let",
                                       "rules",
                                       NULL};
    tv_arena *scratch = tv_arena_scratch(arena);
    tv_yaml *documents[2];
    tv_yaml_read(scratch, file, documents, skips_examples ? 1 : 2, !skips_examples);
    if (!documents[0])
        tv_raise(arena, TENSORVET_MALFORMED, "%s:1: the file is empty; expected an op's rules",
                 file.name);
    const tv_yaml *root = tv_yaml_map(documents[0], keys);
    tv_compiler compiler = {.arena = arena,
                            .scratch = scratch,
                            .program = TV_NEW(arena, tv_program, 1),
                            .file_names = {.arena = scratch},
                            .axis_names = {.arena = scratch},
                            .extent_keys = {.arena = scratch},
                            .rule_ids = {.arena = scratch},
                            .source = root};
    compiler.program->source.file = (tv_text_file){
        keep(&compiler, file.name), tv_string(arena, file.text, file.size), file.size};
    load_identity(&compiler, root);
    load_revisions(&compiler, root);
    load_layouts(&compiler, tv_yaml_map(tv_yaml_find(root, "layouts"), NULL));
    load_signature(&compiler, root);
    add_field_slots(&compiler);
    tv_define_all(&compiler, &compiler.file_scope, tv_yaml_map(tv_yaml_find(root, "let"), NULL));
    offer_general_names(&compiler);
    tv_load_rules_of(&compiler, root);
    compile_unused(&compiler);
    if (!skips_examples)
        tv_read_examples(scratch, compiler.program, documents[1]);
    tv_arena_free(scratch);
    return compiler.program;
}
