/* Reads the `rules` of a rule file into steps and rows of the catalogue. */
#include "check/op/compiler.h"

#define CHECK_KEYS "when", "unless", "require", "exclude", "at", "message", "fix"
static const char *const check_keys[] = {CHECK_KEYS, NULL};
static const char *const rule_keys[] = {
    "id",   "summary", "severity", "error_if", "unknown_if", "warning_if", "revisions",
    "each", "let",     "needs",    "checks",   "hint",       CHECK_KEYS,   NULL};

static const char *const severity_names[] = {"error", "unknown", "warning", NULL};
static const char *const severity_keys[] = {"error_if", "unknown_if", "warning_if"};
static const tv_level severities[] = {TV_LEVEL_ERROR, TV_LEVEL_DOUBT, TV_LEVEL_WARNING};

typedef struct {
    tv_compiler *compiler;
    tv_rule *rules; /* with room for all, because steps point to them */
    size_t count;
} catalogue;

bool tv_is_rule_id(const char *text) {
    for (;; text++) {
        if (*text < 'a' || *text > 'z')
            return false;
        text += strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
        if (*text != '.')
            return !*text;
    }
}

static const char *kept_text(tv_compiler *compiler, const tv_yaml *node) {
    const char *text = tv_yaml_text(node);
    return tv_string(compiler->arena, text, strlen(text));
}

/* Its own, or else the rule's. */
static const tv_yaml *inherited(const tv_yaml *check, const tv_yaml *rule, const char *key) {
    const tv_yaml *own = tv_yaml_find(check, key);
    return own ? own : tv_yaml_find(rule, key);
}

/* The rule itself, if it has just one. */
static const tv_yaml *checks_of(const tv_yaml *rule) {
    const tv_yaml *checks = tv_yaml_find(rule, "checks");
    if (!checks)
        return tv_yaml_one_or_more(rule);
    if (!tv_yaml_list(checks)->items.count)
        tv_yaml_fail(checks, "checks: the list is empty");
    if (tv_yaml_find(rule, "require") || tv_yaml_find(rule, "exclude"))
        tv_yaml_fail(checks, "a rule with `checks` has its conditions in them, not beside them");
    for (size_t i = 0; i < checks->items.count; i++)
        tv_yaml_map(checks->items.at[i], check_keys);
    return checks;
}

static bool is_exclusion(const tv_yaml *rule) {
    return tv_yaml_find(checks_of(rule)->items.at[0], "exclude");
}

/* NULL if it always applies. */
static const tv_code *load_guard(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *map) {
    const tv_yaml *when = tv_yaml_find(map, "when");
    const tv_yaml *unless = tv_yaml_find(map, "unless");
    if (when && unless)
        tv_yaml_fail(unless, "give `when` or `unless`, not both");
    if (unless)
        return tv_make_not(compiler, tv_compile_condition(compiler, scope, unless));
    return when ? tv_compile_condition(compiler, scope, when) : NULL;
}

static tv_check load_check(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *rule,
                           const tv_yaml *source) {
    bool excludes = is_exclusion(rule);
    const tv_yaml *stray = tv_yaml_find(source, excludes ? "require" : "exclude");
    if (stray)
        tv_yaml_fail(stray, "a rule has `require` or `exclude`, not both");
    tv_check check = {.when = source == rule ? NULL : load_guard(compiler, scope, source)};
    check.holds = tv_compile_condition(compiler, scope,
                                       tv_yaml_require(source, excludes ? "exclude" : "require"));
    if (excludes)
        check.holds = tv_make_not(compiler, check.holds);

    /* What only the texts name is no part of the condition that `explain` shows. */
    size_t mentioned = compiler->mentioned.count;
    const tv_yaml *at = inherited(source, rule, "at");
    check.path = at ? tv_compile(compiler, scope, at)->path : check.holds->path;
    if (at && !check.path)
        tv_yaml_fail(at, "at: expected an attribute, a tensor or a field of one");
    check.path = check.path ? check.path : "op";
    const tv_yaml *message = inherited(source, rule, "message");
    check.message =
        tv_compile_text(compiler, scope, message ? message : tv_yaml_require(source, "message"));
    const tv_yaml *fix = inherited(source, rule, "fix");
    if (fix)
        check.fix = tv_compile_text(compiler, scope, fix);
    compiler->mentioned.count = mentioned;
    return check;
}

static tv_codes load_needs(tv_compiler *compiler, const tv_scope *scope, const tv_yaml *source) {
    const tv_yaml *list = tv_yaml_one_or_more(source);
    tv_codes needs = {0};
    for (size_t i = 0; i < list->items.count; i++) {
        const tv_code *need = tv_compile_need(compiler, scope, list->items.at[i]);
        TV_PUSH(compiler->arena, needs, need);
    }
    return needs;
}

static uint32_t load_revision_bits(const tv_program *program, const tv_yaml *source) {
    if (!source)
        return UINT32_MAX;
    if (!program->revisions.count)
        tv_yaml_fail(source, "the op has no `revisions`");
    const tv_yaml *list = tv_yaml_one_or_more(source);
    uint32_t bits = 0;
    for (size_t i = 0; i < list->items.count; i++)
        bits |= 1u << tv_yaml_choice(list->items.at[i], program->revisions.at);
    return bits;
}

/* `entry` is "q", or a map such as {it: q, heads: N1}. Returns the subject's slot. */
static uint32_t bind_subject(tv_compiler *compiler, tv_scope *scope, const tv_yaml *entry) {
    const tv_yaml *source = entry->kind == TV_YAML_MAP ? tv_yaml_require(entry, "it") : entry;
    const tv_code *subject = tv_compile(compiler, &compiler->file_scope, source);
    if (!tv_parameter_of(compiler, subject))
        tv_yaml_fail(source, "each: expected an input, an output or an attribute");
    tv_define(compiler, scope, "it", entry)->code = subject;
    if (entry->kind == TV_YAML_MAP)
        tv_define_all(compiler, scope, entry);
    return subject->slot;
}

/* The slot that evaluating the code reads before all else, and whose absence is then its value. */
static uint32_t first_read(const tv_compiler *compiler, const tv_code *code) {
    while (code->opcode == TV_CODE_COMPARE || code->opcode == TV_CODE_INDEX ||
           code->opcode == TV_CODE_IN)
        code = code->operands[0];
    return code->opcode == TV_CODE_SLOT && code->slot < compiler->program->defaults.count
               ? code->slot
               : TV_NO_SLOT;
}

/* Most rules are about something that most calls lack, so that is tested first. */
static void set_gate(const tv_compiler *compiler, tv_step *step) {
    const tv_check *check = &step->checks.at[0];
    if (step->subject && !compiler->asks_for_subject) {
        /* An attribute with a default has no value only if it has the wrong type. */
        bool has_default = !tv_is_missing(compiler->program->defaults.at[step->subject]);
        step->gate = step->subject;
        step->if_absent = has_default ? TV_SKIPPED : TV_NO_SUBJECT;
    } else if (step->when && step->when->opcode == TV_CODE_HAS) {
        step->gate = first_read(compiler, step->when->operands[0]);
        step->if_absent = TV_DOES_NOT_APPLY;
    } else if (!step->when && !check->when && step->revisions == UINT32_MAX) {
        step->gate = first_read(compiler, check->holds);
        step->if_absent = TV_SKIPPED;
    }
}

/* `subject` is NULL in a rule without `each`. */
static void load_step(tv_compiler *compiler, const tv_yaml *source, const tv_rule *rule,
                      const tv_yaml *subject) {
    tv_scope *scope = TV_NEW(compiler->scratch, tv_scope, 1);
    scope->outer = &compiler->file_scope;
    tv_step step = {.kind = rule->level == TV_LEVEL_GAP ? TV_STEP_EXCLUSION : TV_STEP_RULE,
                    .revisions =
                        load_revision_bits(compiler->program, tv_yaml_find(source, "revisions")),
                    .subject = subject ? bind_subject(compiler, scope, subject) : TV_NO_SLOT,
                    .rule = rule};
    compiler->subject = step.subject;
    compiler->asks_for_subject = false;
    tv_define_all(compiler, scope, tv_yaml_map(tv_yaml_find(source, "let"), NULL));
    step.when = load_guard(compiler, scope, source);
    if (step.when && step.when->opcode == TV_CODE_CONSTANT && step.when->constant.integer)
        step.when = NULL;
    step.needs = load_needs(compiler, scope, tv_yaml_find(source, "needs"));
    const tv_yaml *checks = checks_of(source);
    for (size_t i = 0; i < checks->items.count; i++) {
        tv_check check = load_check(compiler, scope, source, checks->items.at[i]);
        TV_PUSH(compiler->arena, step.checks, check);
    }
    for (size_t i = 0; i < TV_COUNT(severities); i++) {
        const tv_yaml *condition = tv_yaml_find(source, severity_keys[i]);
        if (!condition)
            continue;
        tv_level_case choice = {tv_compile_condition(compiler, scope, condition), severities[i]};
        TV_PUSH(compiler->arena, step.levels, choice);
    }
    tv_compile_unused(compiler, scope);
    set_gate(compiler, &step);
    compiler->subject = TV_NO_SLOT;
    TV_PUSH(compiler->arena, compiler->program->steps, step);
}

/* The node as it was written, more or less. */
static void append_source(tv_buffer *out, const tv_yaml *node) {
    if (node->kind == TV_YAML_TEXT)
        tv_append_string(out, node->text);
    for (size_t i = 0; i < node->items.count; i++) {
        const tv_yaml *item = node->items.at[i];
        tv_append_string(out, i ? ", " : "");
        if (node->kind == TV_YAML_MAP)
            tv_append_format(out, "%s = ", item->key);
        tv_append_string(out, item->kind == TV_YAML_TEXT ? "" : "(");
        append_source(out, item);
        tv_append_string(out, item->kind == TV_YAML_TEXT ? "" : ")");
    }
}

static void append_details(tv_buffer *out, const tv_yaml *map, const char *const *keys,
                           const char *indent) {
    for (; *keys; keys++) {
        const tv_yaml *node = tv_yaml_find(map, *keys);
        if (!node)
            continue;
        tv_append_format(out, "\n%s%s: ", indent, *keys);
        append_source(out, node);
        indent = *indent ? "  " : "";
    }
}

static const char *describe(tv_compiler *compiler, const tv_yaml *source) {
    static const char *const shown[] = {"revisions",  "each",       "when",    "unless",
                                        "needs",      "require",    "exclude", "error_if",
                                        "unknown_if", "warning_if", NULL};
    tv_buffer text = {.arena = compiler->scratch};
    tv_append_format(&text, "op: %s", compiler->program->source.type);
    append_details(&text, source, shown, "");
    const tv_yaml *checks = tv_yaml_list(tv_yaml_find(source, "checks"));
    for (size_t i = 0; i < checks->items.count; i++)
        append_details(&text, checks->items.at[i], shown, "- ");
    const tv_yaml *first = tv_yaml_one_or_more(tv_yaml_find(source, "each"));
    first =
        first->items.count && first->items.at[0]->kind == TV_YAML_MAP ? first->items.at[0] : NULL;
    for (size_t i = 0; i < compiler->mentioned.count; i++) {
        const tv_yaml *definition = compiler->mentioned.at[i]->source;
        if (first && tv_yaml_find(first, definition->key))
            continue;
        bool is_list = definition->kind == TV_YAML_LIST;
        tv_append_format(&text, "\nwhere %s = %s", definition->key, is_list ? "[" : "");
        append_source(&text, definition);
        tv_append_string(&text, is_list ? "]" : "");
    }
    return tv_string(compiler->arena, text.at, text.size);
}

static tv_rule *add_rule(catalogue *rules, const char *id, const tv_yaml *place, tv_rule row) {
    tv_compiler *compiler = rules->compiler;
    if (!tv_is_rule_id(id))
        tv_yaml_fail(place, "the id is \"%s\", expected lower-case words with dots between them",
                     id);
    row.id = tv_format(compiler->arena, "%s.%s", compiler->program->prefix, id);
    bool is_taken = tv_interned(&compiler->rule_ids, id, strlen(id)) != TV_NONE;
    for (size_t i = 0; i < rules->count && i < TV_SIGNATURE_RULES; i++)
        is_taken |= tv_equal(rules->rules[i].id, row.id);
    if (is_taken)
        tv_yaml_fail(place, "there is another rule with the id \"%s\"", id);
    rules->rules[rules->count] = row;
    return &rules->rules[rules->count++];
}

/* Lets the rules below name the one whose steps were just added. */
static void publish(tv_compiler *compiler, const tv_rule *rule, size_t first_step) {
    const char *id = rule->id + strlen(compiler->program->prefix) + 1;
    tv_intern(&compiler->rule_ids, id, strlen(id));
    tv_step_range steps = {(uint32_t)first_step,
                           (uint32_t)(compiler->program->steps.count - first_step)};
    TV_PUSH(compiler->scratch, compiler->rule_steps, steps);
}

static tv_level load_level(const tv_yaml *source) {
    const tv_yaml *severity = tv_yaml_find(source, "severity");
    if (!is_exclusion(source))
        return severity ? severities[tv_yaml_choice(severity, severity_names)] : TV_LEVEL_ERROR;
    for (size_t i = 0; !severity && i < TV_COUNT(severity_keys); i++)
        severity = tv_yaml_find(source, severity_keys[i]);
    if (severity)
        tv_yaml_fail(severity, "a rule with `exclude` takes no %s: it makes the verdict unknown",
                     severity->key);
    return TV_LEVEL_GAP;
}

static void load_rule(catalogue *rules, const tv_yaml *source) {
    tv_compiler *compiler = rules->compiler;
    const tv_yaml *id = tv_yaml_require(source, "id");
    const tv_yaml *summary = tv_yaml_find(source, "summary");
    const tv_yaml *first_check = checks_of(source)->items.at[0];
    if (!summary)
        summary = is_exclusion(source) ? tv_yaml_require(source, "summary")
                                       : tv_yaml_require(first_check, "require");
    const tv_yaml *hint = tv_yaml_require(source, "hint");
    if (strchr(tv_yaml_text(hint), '{'))
        tv_yaml_fail(hint, "a hint is plain text; one with {values} in it goes under `fix`");
    tv_rule *rule = add_rule(rules, tv_yaml_text(id), id,
                             (tv_rule){.level = load_level(source),
                                       .summary = kept_text(compiler, summary),
                                       .hint = kept_text(compiler, hint)});
    size_t first_step = compiler->program->steps.count;
    compiler->mentioned.count = 0;
    const tv_yaml *each = tv_yaml_find(source, "each");
    const tv_yaml *subjects = tv_yaml_one_or_more(each);
    if (each && !subjects->items.count)
        tv_yaml_fail(each, "each: the list is empty");
    for (size_t i = 0; i < (each ? subjects->items.count : 1); i++)
        load_step(compiler, source, rule, each ? subjects->items.at[i] : NULL);
    rule->details = describe(compiler, source);
    publish(compiler, rule, first_step);
}

static const char *names_of(const tv_compiler *compiler, bool only_required) {
    tv_buffer text = {.arena = compiler->arena};
    const tv_parameters *parameters = &compiler->program->parameters;
    tv_append_format(&text, "op: %s", compiler->program->source.type);
    tv_section section = TV_SECTION_COUNT;
    for (size_t i = 0; i < parameters->count; i++) {
        const tv_parameter *parameter = parameters->at[i];
        if (only_required && !parameter->is_required)
            continue;
        if (parameter->section != section)
            tv_append_format(&text, "\n%s: ", tv_section_names[parameter->section]);
        tv_append_format(&text, "%s%s", parameter->section == section ? ", " : "", parameter->name);
        section = parameter->section;
    }
    return tv_buffer_string(&text);
}

static void add_signature_rules(catalogue *rules, const tv_yaml *file) {
    tv_compiler *compiler = rules->compiler;
    tv_strings revisions = compiler->program->revisions;
    const char *op = tv_format(compiler->arena, "op: %s", compiler->program->source.type);
    tv_rule revision = {NULL, TV_LEVEL_GAP,
                        "The call names no revision, as the op's rules have none.",
                        "leave the revision out", op};
    if (revisions.count) {
        const char *known = tv_alternatives(compiler->arena, revisions.at, revisions.count);
        revision = (tv_rule){NULL, TV_LEVEL_ERROR,
                             tv_format(compiler->arena, "The revision, if given, is %s.", known),
                             tv_format(compiler->arena, "use %s, or leave it out", known), op};
    }
    add_rule(rules, "revision", file, revision);
    add_rule(rules, "signature.unknown", file,
             (tv_rule){NULL, TV_LEVEL_ERROR,
                       "The op has each input, output and attribute that the call names.",
                       "correct the name, or remove the entry", names_of(compiler, false)});
    add_rule(rules, "signature.attr_type", file,
             (tv_rule){NULL, TV_LEVEL_ERROR, "Each attribute has the type that the op declares.",
                       "give the attribute a value of its type", op});
    const tv_yaml *id = tv_yaml_find(file, "required_rule");
    add_rule(rules, id ? tv_yaml_text(id) : "signature.required", id ? id : file,
             (tv_rule){NULL, TV_LEVEL_ERROR, "The call has all that the op cannot do without.",
                       "add it to the call", names_of(compiler, true)});
}

static void add_signature_step(catalogue *rules) {
    tv_compiler *compiler = rules->compiler;
    tv_step step = {TV_STEP_SIGNATURE, UINT32_MAX, .rule = &rules->rules[TV_RULE_REQUIRED]};
    TV_PUSH(compiler->arena, compiler->program->steps, step);
    publish(compiler, step.rule, compiler->program->steps.count - 1);
}

static void load_checkpoint(tv_compiler *compiler, const tv_yaml *source) {
    tv_yaml_map(source, (const char *const[]){"checkpoint", NULL});
    tv_step step = {TV_STEP_CHECKPOINT, UINT32_MAX};
    step.needs = load_needs(compiler, &compiler->file_scope, tv_yaml_find(source, "checkpoint"));
    TV_PUSH(compiler->arena, compiler->program->steps, step);
}

void tv_load_rules_of(tv_compiler *compiler, const tv_yaml *file) {
    const tv_yaml *list = tv_yaml_list(tv_yaml_require(file, "rules"));
    catalogue rules = {compiler,
                       TV_NEW(compiler->arena, tv_rule, list->items.count + TV_SIGNATURE_RULES), 0};
    add_signature_rules(&rules, file);
    /* The exclusions at the top come before the signature, which need not hold for such calls. */
    bool has_signature = false;
    for (size_t i = 0; i < list->items.count; i++) {
        const tv_yaml *source = tv_yaml_map(list->items.at[i], NULL);
        bool is_checkpoint = tv_yaml_find(source, "checkpoint");
        if (!is_checkpoint)
            tv_yaml_map(source, rule_keys);
        if (!has_signature && (is_checkpoint || !is_exclusion(source))) {
            add_signature_step(&rules);
            has_signature = true;
        }
        if (is_checkpoint)
            load_checkpoint(compiler, source);
        else
            load_rule(&rules, source);
    }
    if (!has_signature)
        add_signature_step(&rules);
    compiler->program->source.rules = (tv_rule_table){rules.rules, rules.count};
}
