#include "core/names.h"

#include "core/nearest.h"
#include "core/text.h"

enum {
    LONGEST_SPELLING = 48
};

#define DTYPE_NAME(id, name, bits) name,
#define DTYPE_BITS(id, name, bits) bits,
#define MEMORY_NAME(id) #id,
static const char *const dtype_names[] = {"", TV_DTYPES(DTYPE_NAME)};
static const int dtype_bits[] = {0, TV_DTYPES(DTYPE_BITS)};
static const char *const memory_names[] = {"", TV_MEMORIES(MEMORY_NAME)};
static const char *const target_names[] = {"", "ascend910b", "ascend950", "ascend310p"};

/* Lower case, without the separators that spellings differ in. "" if it is too long for a name. */
static const char *fold(const char *text, char folded[LONGEST_SPELLING]) {
    size_t size = 0;
    for (; *text && size + 1 < LONGEST_SPELLING; text++)
        if (!strchr("_- ", *text))
            folded[size++] = tv_lower(*text);
    folded[*text ? 0 : size] = '\0';
    return folded;
}

static bool skip_prefix(const char **text, const char *prefix) {
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static int dtype_spelling(const char *text) {
    static const char *const prefixes[] = {"torch.",     "torchnpu.", "numpy.", "np.", "pypto.",
                                           "mindspore.", "ge::",      "dt",     "acl"};
    static const struct {
        const char *folded;
        tv_dtype dtype;
    } aliases[] = {
        /* clang-format off */
        {"float16", TV_FP16}, {"half", TV_FP16}, {"f16", TV_FP16}, {"bfloat16", TV_BF16},
        {"float32", TV_FP32}, {"float", TV_FP32}, {"f32", TV_FP32},
        {"float64", TV_FP64}, {"double", TV_FP64}, {"f64", TV_FP64},
        {"i8", TV_INT8}, {"i16", TV_INT16}, {"i32", TV_INT32}, {"i64", TV_INT64},
        {"u8", TV_UINT8}, {"u16", TV_UINT16}, {"u32", TV_UINT32}, {"u64", TV_UINT64},
        {"short", TV_INT16}, {"long", TV_INT64}, {"boolean", TV_BOOL},
        {"hifloat8", TV_HIF8}, {"hifloat4", TV_HIF4}, {"hf8", TV_HIF8}, {"hf4", TV_HIF4},
        {"float8e4m3", TV_FP8_E4M3}, {"float8e4m3fn", TV_FP8_E4M3}, {"fp8e4m3fn", TV_FP8_E4M3},
        {"float8e5m2", TV_FP8_E5M2}, {"float8e8m0", TV_FP8_E8M0}, {"float8e8m0fnu", TV_FP8_E8M0},
        {"float4e2m1", TV_FP4_E2M1}, {"float4e1m2", TV_FP4_E1M2},
        {"float4e2m1fnx2", TV_FP4_E2M1X2}, {"float4e1m2fnx2", TV_FP4_E1M2X2},
        /* clang-format on */
    };
    char folded[LONGEST_SPELLING];
    text = fold(text, folded);
    for (size_t i = 0; i < TV_COUNT(prefixes); i++)
        skip_prefix(&text, prefixes[i]);
    for (size_t i = 0; i < TV_COUNT(aliases); i++)
        if (tv_equal(text, aliases[i].folded))
            return (int)aliases[i].dtype;
    char name[LONGEST_SPELLING];
    for (int dtype = 1; dtype < TV_DTYPE_COUNT; dtype++)
        if (tv_equal(text, fold(dtype_names[dtype], name)))
            return dtype;
    return 0;
}

/* A family, then a model within it: Ascend910B3, Ascend910B2C, Ascend310P3, Ascend950PR_9599. */
static int target_spelling(const char *text) {
    char folded[LONGEST_SPELLING];
    text = fold(text, folded);
    skip_prefix(&text, "ascend");
    tv_target target = skip_prefix(&text, "910b")   ? TV_ASCEND910B
                       : skip_prefix(&text, "310p") ? TV_ASCEND310P
                       : skip_prefix(&text, "950")  ? TV_ASCEND950
                                                    : TV_NO_TARGET;
    size_t model_digits = 2;
    if (target == TV_ASCEND950)
        model_digits = skip_prefix(&text, "pr") || skip_prefix(&text, "dt") ? 4 : 0;
    size_t digits = strspn(text, "0123456789");
    bool is_model = !text[digits] || (digits && tv_equal(text + digits, "c"));
    return is_model && digits <= model_digits ? (int)target : 0;
}

const tv_name_set tv_dtypes = {"dtype", dtype_names, TV_DTYPE_COUNT, dtype_spelling};
const tv_name_set tv_targets = {"chip", target_names, TV_TARGET_COUNT, target_spelling};
const tv_name_set tv_memories = {"memory", memory_names, TV_MEMORY_COUNT, NULL};

int tv_name_parse(const tv_name_set *set, const char *text, tv_error *error) {
    for (int i = 1; i < set->count; i++)
        if (tv_equal(text, set->names[i]))
            return i;
    int found = set->other_spelling ? set->other_spelling(text) : 0;
    /* Of three chips the nearest in spelling says little: A2 is no ascend950. */
    if (!found && set == &tv_targets)
        tv_fail(error, TENSORVET_MALFORMED, "unknown chip \"%.80s\"; expected %s, %s or %s", text,
                target_names[1], target_names[2], target_names[3]);
    else if (!found)
        tv_fail(error, TENSORVET_MALFORMED, "unknown %s \"%.80s\"; the nearest known one is \"%s\"",
                set->noun, text, tv_nearest_of(text, set->names + 1, (size_t)set->count - 1));
    return found;
}

int tv_dtype_bits(tv_dtype dtype) {
    return dtype_bits[dtype];
}

const char *tv_verdict_name(tensorvet_verdict verdict) {
    static const char *const names[] = {"error", "valid", "invalid", "unknown"};
    return names[verdict];
}

const char *tv_severity_name(tensorvet_severity severity) {
    static const char *const names[] = {"allowed", "note", "warning", "error"};
    return names[severity];
}

const char *tv_cache_name(tensorvet_cache cache) {
    static const char *const names[] = {"none", "miss", "hit"};
    return names[cache];
}
