/* Reads examples: each is an earlier one with some changes. */
#include "check/op/examples.h"

#include "check/op/run.h"
#include "core/limits.h"
#include "core/nearest.h"

static tv_dim read_dim(const tv_yaml *node) {
    tv_attr scalar = tv_yaml_scalar(node);
    return scalar.type == TV_ATTR_INT ? (tv_dim){scalar.integer, NULL} : (tv_dim){0, node->text};
}

/* Absent for null. */
static tv_dims read_dims(tv_arena *arena, const tv_yaml *node) {
    size_t count = tv_yaml_list(node)->items.count;
    tv_dims dims = {TV_NEW(arena, tv_dim, count), count, !tv_yaml_is_null(node)};
    for (size_t i = 0; i < count; i++)
        dims.at[i] = read_dim(node->items.at[i]);
    return dims;
}

tv_attr tv_yaml_attr(tv_arena *arena, const tv_yaml *node) {
    if (node->kind != TV_YAML_LIST)
        return tv_yaml_scalar(node);
    return (tv_attr){.name = node->key, .type = TV_ATTR_LIST, .list = read_dims(arena, node)};
}

static int read_name(const tv_name_set *set, const tv_yaml *node) {
    tv_error error;
    int value = tv_name_parse(set, tv_yaml_text(node), &error);
    if (!value)
        tv_yaml_fail(node, "%s", error.message);
    return value;
}

/* A text is its dtype, a list its shape, and a map any of its fields. */
static void change_tensor(tv_arena *arena, tv_tensor *tensor, const tv_yaml *change) {
    static const char *const keys[] = {"dtype", "shape", "format", "stride", "values", NULL};
    const tv_yaml *fields = tv_yaml_map(change->kind == TV_YAML_MAP ? change : NULL, keys);
    const tv_yaml *field = change->kind == TV_YAML_TEXT ? change : tv_yaml_find(fields, "dtype");
    if (field)
        tensor->dtype = (tv_dtype)read_name(&tv_dtypes, field);
    if ((field = change->kind == TV_YAML_LIST ? change : tv_yaml_find(fields, "shape")))
        tensor->shape = read_dims(arena, field);
    if ((field = tv_yaml_find(fields, "format")))
        tensor->format = tv_yaml_text(field);
    if ((field = tv_yaml_find(fields, "stride")))
        tensor->stride = read_dims(arena, field);
    if ((field = tv_yaml_find(fields, "values")))
        tensor->values = read_dims(arena, field);
    if (!tensor->dtype || !tensor->shape.given)
        tv_yaml_fail(change, "%s is new in this example, so it needs a dtype and a shape",
                     tensor->name);
    if (tensor->shape.count > TV_MAX_RANK)
        tv_yaml_fail(change, "a tensor may have at most %d axes", TV_MAX_RANK);
}

/* Copies a sorted list of structs that start with a name, with that entry removed, or else made if
 * it is new. Returns the list, and the entry's position in `*at`. */
static void *with_entry(tv_arena *arena, const void *items, size_t *count, size_t size,
                        const char *name, bool removes, size_t *at) {
    const char *old = items;
    int order = 1;
    for (*at = 0; *at < *count; ++*at)
        if ((order = strcmp(*(const char *const *)(old + *at * size), name)) >= 0)
            break;
    size_t after = *at + (order == 0);
    size_t tail = *count - after;
    char *list = tv_alloc(arena, *count + 1, size);
    if (after)
        memcpy(list, old, after * size);
    if (tail)
        memcpy(list + (*at + !removes) * size, old + after * size, tail * size);
    if (!removes)
        memcpy(list + *at * size, &name, sizeof name);
    *count = *at + !removes + tail;
    return list;
}

/* Strips a prefix such as "attrs." from the name; without one, the op must know the name. */
static tv_section section_of(const tv_program *program, const tv_yaml *change, const char **name) {
    for (size_t i = 0; i < TV_SECTION_COUNT; i++) {
        size_t size = strlen(tv_section_names[i]);
        if (strncmp(*name, tv_section_names[i], size) == 0 && (*name)[size] == '.') {
            *name += size + 1;
            return (tv_section)i;
        }
    }
    tv_nearest nearest = {.wanted = *name};
    for (size_t i = 0; i < program->parameters.count; i++)
        if (tv_equal(program->parameters.at[i]->name, *name))
            return program->parameters.at[i]->section;
    for (size_t i = 0; i < program->parameters.count; i++)
        tv_nearest_offer(&nearest, program->parameters.at[i]->name);
    tv_yaml_fail(change, "the op has no \"%s\"; the nearest is \"%s\"", *name,
                 nearest.best ? nearest.best : "");
}

static void apply_change(tv_arena *arena, const tv_program *program, tv_op *op, const char *name,
                         const tv_yaml *change) {
    tv_section section = section_of(program, change, &name);
    bool removes = tv_yaml_is_null(change);
    size_t at;
    if (section == TV_ATTRS) {
        op->attrs.at =
            with_entry(arena, op->attrs.at, &op->attrs.count, sizeof(tv_attr), name, removes, &at);
        if (removes)
            return;
        op->attrs.at[at] = tv_yaml_attr(arena, change);
        op->attrs.at[at].name = name;
        return;
    }
    tv_tensors *list = section == TV_INPUTS ? &op->inputs : &op->outputs;
    list->at = with_entry(arena, list->at, &list->count, sizeof(tv_tensor), name, removes, &at);
    if (removes)
        return;
    if (!list->at[at].format)
        list->at[at].format = "ND";
    change_tensor(arena, &list->at[at], change);
}

/* A key may name several, with spaces between them. */
static void apply_changes(tv_arena *arena, const tv_program *program, tv_op *op,
                          const tv_yaml *changes) {
    for (size_t i = 0; i < changes->items.count; i++) {
        const tv_yaml *change = changes->items.at[i];
        for (const char *key = change->key; *(key += strspn(key, " "));) {
            size_t size = strcspn(key, " ");
            apply_change(arena, program, op, tv_string(arena, key, size), change);
            key += size;
        }
    }
}

static tv_optional_dim optional_dim(const tv_yaml *map, const char *key) {
    const tv_yaml *node = tv_yaml_find(map, key);
    return node ? (tv_optional_dim){read_dim(node), true} : (tv_optional_dim){0};
}

static void apply_symbols(tv_arena *arena, tv_symbols *symbols, const tv_yaml *changes) {
    static const char *const keys[] = {"value", "min", "max", NULL};
    for (size_t i = 0; i < changes->items.count; i++) {
        const tv_yaml *map = tv_yaml_map(changes->items.at[i], keys);
        size_t at;
        symbols->at = with_entry(arena, symbols->at, &symbols->count, sizeof(tv_symbol), map->key,
                                 false, &at);
        symbols->at[at] = (tv_symbol){map->key, optional_dim(map, "value"),
                                      optional_dim(map, "min"), optional_dim(map, "max")};
    }
}

static const tv_rule *find_rule(const tv_program *program, const tv_yaml *node) {
    const char *id = tv_yaml_text(node);
    const tv_rule_table tables[] = {program->source.rules, tv_op_engine_rules};
    const size_t prefixes[] = {strlen(program->prefix) + 1, 0};
    for (size_t i = 0; i < TV_COUNT(tables); i++)
        for (size_t j = 0; j < tables[i].count; j++)
            if (tv_equal(tables[i].at[j].id + prefixes[i], id))
                return &tables[i].at[j];
    tv_nearest nearest = {.wanted = id};
    for (size_t i = 0; i < TV_COUNT(tables); i++)
        for (size_t j = 0; j < tables[i].count; j++)
            tv_nearest_offer(&nearest, tables[i].at[j].id + prefixes[i]);
    tv_yaml_fail(node, "there is no rule \"%s\"; the nearest is \"%s\"", id, nearest.best);
}

/* The one that `from` names; else, unless it has a name of its own, the latest that has. */
static const tv_example *base_of(const tv_examples *earlier, const tv_yaml *source) {
    const tv_yaml *from = tv_yaml_find(source, "from");
    if (!from && tv_yaml_find(source, "name"))
        return NULL;
    for (size_t i = earlier->count; i-- > 0;)
        if (earlier->at[i].name && (!from || tv_equal(earlier->at[i].name, tv_yaml_text(from))))
            return &earlier->at[i];
    if (from)
        tv_yaml_fail(from, "no example above this one has the name \"%s\"", tv_yaml_text(from));
    return NULL;
}

static tv_example read_example(tv_arena *arena, const tv_program *program, const tv_example *base,
                               const tv_yaml *source) {
    static const char *const verdicts[] = {"valid", "invalid", "unknown", NULL};
    tv_example example = {.line = source->line, .description.kind = TV_KIND_OP};
    tv_op op = {.type = program->source.type, .name = "", .loc.file = ""};
    if (base) {
        example.description = base->description;
        op = *base->description.op;
    }
    const tv_yaml *node;
    if ((node = tv_yaml_find(source, "name")))
        example.name = tv_yaml_text(node);
    if ((node = tv_yaml_find(source, "revision")))
        op.revision = tv_yaml_text(node);
    if ((node = tv_yaml_find(source, "target")))
        example.description.target = (tv_target)read_name(&tv_targets, node);
    if ((node = tv_yaml_find(source, "verdict")))
        example.verdict = verdicts[tv_yaml_choice(node, verdicts)];
    if ((node = tv_yaml_find(source, "says")))
        example.says = tv_yaml_text(node);
    apply_symbols(arena, &example.description.symbols,
                  tv_yaml_map(tv_yaml_find(source, "symbols"), NULL));
    apply_changes(arena, program, &op, tv_yaml_map(tv_yaml_find(source, "call"), NULL));
    example.description.op = tv_copy(arena, &op, 1, sizeof op);
    const tv_yaml *reports = tv_yaml_one_or_more(tv_yaml_find(source, "reports"));
    for (size_t i = 0; i < reports->items.count; i++) {
        const tv_rule *rule = find_rule(program, reports->items.at[i]);
        TV_PUSH(arena, example.reports, rule);
    }
    return example;
}

tv_examples tv_read_examples(tv_arena *arena, const tv_program *program, const tv_yaml *document) {
    static const char *const keys[] = {"name",    "from",    "call",    "revision", "target",
                                       "symbols", "reports", "verdict", "says",     NULL};
    if (document && document->kind == TV_YAML_MAP)
        tv_yaml_fail(document, "what follows --- must be a list of examples");
    const tv_yaml *list = tv_yaml_list(document);
    tv_examples examples = {0};
    for (size_t i = 0; i < list->items.count; i++) {
        const tv_yaml *source = tv_yaml_map(list->items.at[i], keys);
        tv_example example = read_example(arena, program, base_of(&examples, source), source);
        TV_PUSH(arena, examples, example);
    }
    return examples;
}

tv_examples tv_examples_of(tv_arena *arena, const tv_program *program) {
    tv_yaml *documents[2];
    tv_yaml_read(arena, program->source.file, documents, TV_COUNT(documents), true);
    return tv_read_examples(arena, program, documents[1]);
}
