#include "support/random_access.h"

#include <inttypes.h>

#include "core/checked.h"
#include "support/random.h"

enum {
    OFFSET,
    SHAPE,
    VALID,
    RAW,
    CELL,
    STRIDE,
    FIELDS,
    WIDEST_RANGE = 40
};

const char *const broken_rule_ids[8] = {"access.division_by_zero",    "access.overflow",
                                        "access.out_of_bounds",       "access.unknown_extent",
                                        "access.valid_exceeds_shape", "access.cell.not_ready",
                                        "access.cell.table_size",     "access.cell.out_of_table"};

/* `sign` is an operator's first character, m or M for min or max, # for a number, $ for a symbol.
 */
typedef struct formula {
    char sign;
    int64_t value;
    const struct formula *parts[3];
    const char *text;
} formula;

typedef struct {
    tv_arena *arena;
    uint64_t state;
    int64_t symbol_count;
    bool is_linear;
    bool has_extremes;
} maker;

static int64_t between(maker *m, int64_t low, int64_t high) {
    return random_between(&m->state, low, high);
}

static bool one_in(maker *m, int64_t count) {
    return between(m, 1, count) == 1;
}

static const formula *keep(maker *m, formula made) {
    return tv_copy(m->arena, &made, 1, sizeof made);
}

static const formula *number(maker *m, int64_t value) {
    return keep(m, (formula){'#', value, .text = tv_format(m->arena, "%" PRId64, value)});
}

static const formula *symbol(maker *m, int64_t which) {
    return keep(m, (formula){'$', which, .text = tv_format(m->arena, "%c", (char)('a' + which))});
}

static const formula *join(maker *m, const formula *a, char sign, const formula *b) {
    const char *text =
        sign == 'm' || sign == 'M'
            ? tv_format(m->arena, "%s(%s, %s)", sign == 'm' ? "min" : "max", a->text, b->text)
            : tv_format(m->arena, "(%s %.*s %s)", a->text, strchr("=&|", sign) ? 2 : 1,
                        (char[]){sign, sign}, b->text);
    return keep(m, (formula){sign, 0, {a, b}, text});
}

static const formula *constant(maker *m) {
    static const int64_t extremes[] = {
        INT64_MAX,      INT64_MIN,        INT64_MAX - 9, INT64_MAX / 7,
        INT64_MIN / 16, INT64_C(1) << 31, 20000000,      4000};
    if (m->has_extremes && one_in(m, 4))
        return number(m, extremes[between(m, 0, TV_COUNT(extremes) - 1)]);
    return number(m, one_in(m, 6) ? between(m, -9, 0) : between(m, 1, 17));
}

static const formula *any_formula(maker *m, int depth) {
    if (!depth || one_in(m, 5))
        return m->symbol_count && !one_in(m, 3) ? symbol(m, between(m, 0, m->symbol_count - 1))
                                                : constant(m);
    static const char signs[] = "+++---***//%%mmMM<=&|?";
    char sign = signs[between(m, 0, sizeof signs - 2)];
    const formula *a = any_formula(m, depth - 1);
    bool by_constant = strchr("*/%", sign) && (m->is_linear || one_in(m, 2));
    const formula *b = by_constant ? constant(m) : any_formula(m, depth - 1);
    if (sign != '?')
        return join(m, a, sign, b);
    const formula *c = any_formula(m, depth - 1);
    return keep(m, (formula){sign,
                             0,
                             {a, b, c},
                             tv_format(m->arena, "RUNTIME_TernaryOP(%s, %s, %s)", a->text, b->text,
                                       c->text)});
}

/* Mostly the formula itself, and sometimes off by a little. */
static const formula *slipped(maker *m, const formula *right) {
    if (!one_in(m, 9))
        return right;
    const formula *slip = one_in(m, 3) ? any_formula(m, 1) : number(m, 1);
    return join(m, right, one_in(m, 2) ? '+' : '-', slip);
}

static const formula *tile_count(maker *m, const formula *length, const formula *tile) {
    return join(m, slipped(m, join(m, join(m, length, '+', tile), '-', number(m, 1))), '/', tile);
}

static void make_any_axis(maker *m, random_access *access, size_t axis) {
    for (size_t field = 0; field < FIELDS; field++) {
        const formula *dim = any_formula(m, (int)between(m, 0, 3));
        if (!one_in(m, 4))
            dim = join(m, dim, 'M', number(m, field >= CELL));
        access->dims[field][axis] = dim;
    }
    /* A buffer that only just holds the box makes a proof hard. */
    if (!one_in(m, 3)) {
        const formula *end = join(m, access->dims[OFFSET][axis], '+', access->dims[VALID][axis]);
        access->dims[RAW][axis] =
            one_in(m, 2) ? slipped(m, end)
                         : join(m, access->dims[RAW][axis], '+', number(m, between(m, 0, 300)));
    }
}

/* c counts the tiles of a length b. a is the size of a tile, a row, or a part of a tile. */
static void make_tiled_axis(maker *m, random_access *access) {
    int64_t form = m->is_linear ? between(m, 0, 1) : between(m, 2, 3);
    const formula *a = symbol(m, 0), *length = symbol(m, 1), *one = number(m, 1);
    const formula *tile = form == 2 ? a : number(m, between(m, 2, 16));
    int64_t first = one_in(m, 4) ? INT32_MAX - 20 : between(m, 0, 3);
    access->bounds[0][0] = number(m, form == 2 && !one_in(m, 9));
    access->bounds[0][1] = number(m, between(m, 1, 6));
    access->bounds[1][0] = number(m, first);
    access->bounds[1][1] = number(m, first + between(m, 0, WIDEST_RANGE));
    access->bounds[2][1] = slipped(m, join(m, tile_count(m, length, tile), '-', one));
    access->bounds[2][0] =
        join(m, number(m, 0), 'M', join(m, access->bounds[2][1], '-', number(m, 8)));

    const formula *offset = join(m, symbol(m, 2), '*', tile), *raw = length;
    const formula *valid = join(m, slipped(m, join(m, length, '-', offset)), 'm', tile);
    if (form == 1) {
        const formula *part = number(m, between(m, 1, 4)), *skipped = join(m, a, '*', part);
        valid = join(m, join(m, slipped(m, join(m, valid, '-', skipped)), 'M', number(m, 0)), 'm',
                     part);
        offset = join(m, offset, '+', skipped);
    } else if (form == 3) {
        offset = join(m, join(m, a, '*', slipped(m, length)), '+', offset);
        raw = join(m, join(m, a, '+', one), '*', length);
    }
    const formula *dims[] = {offset, tile, valid, raw, tile, tile_count(m, raw, tile)};
    for (size_t field = 0; field < FIELDS; field++)
        access->dims[field][0] = slipped(m, dims[field]);
}

static void make_any_bounds(maker *m, random_access *access) {
    for (m->symbol_count = 0; m->symbol_count < ACCESS_SYMBOLS; m->symbol_count++) {
        const formula *low = one_in(m, 3) ? any_formula(m, 1) : number(m, between(m, -6, 6));
        const formula *high = join(m, low, '+', number(m, between(m, 0, 14)));
        access->bounds[m->symbol_count][0] = low;
        access->bounds[m->symbol_count][1] =
            one_in(m, 3) ? join(m, high, 'm', any_formula(m, 2)) : high;
    }
}

static tv_dim dim_of(const formula *f) {
    return f->sign == '#' ? (tv_dim){f->value} : (tv_dim){0, f->text};
}

random_access *make_random_access(tv_arena *arena, uint64_t seed) {
    maker m = {arena, seed};
    m.is_linear = !one_in(&m, 3);
    m.has_extremes = one_in(&m, 8);
    random_access *made = TV_NEW(arena, random_access, 1);
    size_t rank = (size_t)between(&m, 1, one_in(&m, 3) ? 3 : 1);
    make_any_bounds(&m, made);
    for (size_t axis = 0; axis < rank; axis++)
        make_any_axis(&m, made, axis);
    if (one_in(&m, 2)) {
        m.symbol_count = 2;
        make_tiled_axis(&m, made);
    }

    tv_access *access = TV_NEW(arena, tv_access, 1);
    tv_dims *fields[] = {&access->offset,    &access->shape,      &access->valid_shape,
                         &access->raw_shape, &access->cell_shape, &access->stride_shape};
    bool is_given[FIELDS] = {true, one_in(&m, 4), true, true};
    is_given[CELL] = one_in(&m, 3);
    is_given[STRIDE] = is_given[CELL] && one_in(&m, 2);
    for (size_t field = 0; field < FIELDS; field++) {
        *fields[field] = (tv_dims){TV_NEW(arena, tv_dim, rank), is_given[field] ? rank : 0};
        for (size_t axis = 0; axis < rank; axis++) {
            fields[field]->at[axis] = dim_of(made->dims[field][axis]);
            made->dims[field][axis] = is_given[field] ? made->dims[field][axis] : NULL;
        }
    }
    tv_symbol *symbols = TV_NEW(arena, tv_symbol, ACCESS_SYMBOLS);
    for (int i = 0; i < ACCESS_SYMBOLS; i++)
        symbols[i] = (tv_symbol){symbol(&m, i)->text, .min = {dim_of(made->bounds[i][0]), true},
                                 .max = {dim_of(made->bounds[i][1]), true}};
    made->description =
        (tv_description){TV_KIND_ACCESS, .access = access, .symbols = {symbols, ACCESS_SYMBOLS}};
    return made;
}

static unsigned compute(char sign, tv_wide a, tv_wide b, int64_t *value) {
    if ((sign == '/' || sign == '%') && !b)
        return BREAKS_DIVISION;
    tv_wide exact = sign == '+'                ? a + b
                    : sign == '-'              ? a - b
                    : sign == '*'              ? a * b
                    : sign == '/'              ? a / b
                    : sign == '%'              ? a % b
                    : sign == '<'              ? a < b
                    : sign == '='              ? a == b
                    : (sign == 'm') == (a < b) ? a
                                               : b;
    *value = (int64_t)exact;
    return *value == exact ? 0 : BREAKS_OVERFLOW;
}

static unsigned evaluate(const formula *f, const int64_t *point, int64_t *value) {
    if (f->sign == '#' || f->sign == '$') {
        *value = f->sign == '#' ? f->value : point[f->value];
        return 0;
    }
    int64_t a = 0, b = 0;
    unsigned faults = evaluate(f->parts[0], point, &a);
    if (f->sign == '?')
        return faults ? faults : evaluate(f->parts[a ? 1 : 2], point, value);
    if (f->sign == '&' || f->sign == '|') {
        if (!faults && (a != 0) == (f->sign == '&'))
            faults = evaluate(f->parts[1], point, &a);
        *value = a != 0;
        return faults;
    }
    faults |= evaluate(f->parts[1], point, &b);
    return faults ? faults : compute(f->sign, a, b, value);
}

static unsigned range_at(const random_access *access, size_t which, const int64_t *point,
                         int64_t *ends) {
    unsigned faults = evaluate(access->bounds[which][0], point, &ends[0]);
    return faults | evaluate(access->bounds[which][1], point, &ends[1]);
}

unsigned bound_faults_at(const random_access *access, size_t which, const int64_t *point) {
    int64_t ends[2];
    return range_at(access, which, point, ends);
}

bool is_in_domain(const random_access *access, const int64_t *point) {
    int64_t ends[2] = {0};
    for (size_t i = 0; i < ACCESS_SYMBOLS; i++)
        if (range_at(access, i, point, ends) || point[i] < ends[0] || point[i] > ends[1])
            return false;
    return true;
}

static unsigned broken_cell_rules(size_t rank, int64_t at[FIELDS][3], bool has_stride,
                                  const uint64_t *ends) {
    unsigned broken = 0;
    tv_wide table = 1;
    for (size_t k = 0; k < rank; k++) {
        int64_t cell = at[CELL][k];
        int64_t count = has_stride                   ? at[STRIDE][k]
                        : cell > 0 && at[RAW][k] > 0 ? (at[RAW][k] - 1) / cell + 1
                                                     : 0;
        if (cell <= 0 || count <= 0)
            return BREAKS_READY;
        table = table < 20000000 ? table * count : table;
        if (ends && (ends[k] - 1) / (uint64_t)cell >= (uint64_t)count)
            broken |= BREAKS_TABLE;
    }
    return broken | (table >= 20000000 ? BREAKS_TABLE_SIZE : 0);
}

unsigned broken_at(const random_access *access, const int64_t *point) {
    size_t rank = access->description.access->offset.count;
    int64_t at[FIELDS][3] = {{0}};
    unsigned broken = 0;
    for (size_t field = 0; field < FIELDS; field++)
        for (size_t k = 0; k < rank && access->dims[field][k]; k++)
            broken |= evaluate(access->dims[field][k], point, &at[field][k]);
    if (broken)
        return broken;
    bool is_empty = false, is_outside = false, is_emptied = false;
    uint64_t ends[3];
    for (size_t k = 0; k < rank; k++) {
        uint64_t o = (uint64_t)at[OFFSET][k], v = (uint64_t)at[VALID][k], r = (uint64_t)at[RAW][k];
        bool is_cut = o > r || v > r - o;
        is_empty |= !v;
        is_outside |= is_cut;
        is_emptied |= o >= r;
        ends[k] = is_cut ? r : o + v;
        broken |= at[RAW][k] < 0 ? BREAKS_EXTENT : 0;
        broken |= access->dims[SHAPE][k] && at[VALID][k] > at[SHAPE][k] ? BREAKS_SHAPE : 0;
    }
    if (access->dims[CELL][0])
        broken |= broken_cell_rules(rank, at, access->dims[STRIDE][0],
                                    is_empty || is_emptied ? NULL : ends);
    return broken | (is_outside && !is_empty ? BREAKS_BOUNDS : 0);
}

static unsigned broken_from(const random_access *access, size_t which, int64_t *point) {
    if (which == ACCESS_SYMBOLS)
        return broken_at(access, point);
    int64_t ends[2] = {0};
    unsigned broken = 0;
    if (range_at(access, which, point, ends))
        return 0;
    for (tv_wide value = ends[0]; value <= ends[1]; value++) {
        point[which] = (int64_t)value;
        broken |= broken_from(access, which + 1, point);
    }
    return broken;
}

unsigned broken_anywhere(const random_access *access) {
    int64_t point[ACCESS_SYMBOLS] = {0};
    unsigned broken = broken_from(access, 0, point);
    return broken & BREAKS_ARITHMETIC ? broken & BREAKS_ARITHMETIC : broken;
}
