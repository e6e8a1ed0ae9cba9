/* Interval arithmetic over all integers. A result holds every value that the operation can give;
 * x / 0 counts as 0, and x % 0 as x. */
#ifndef TV_EXPR_PROVER_RANGE_H
#define TV_EXPR_PROVER_RANGE_H

#include "expr/term.h"

/* As `high`, or negated as `low`: no bound on that side. */
#define TV_INFINITE ((tv_wide)1 << 100)

typedef struct tv_range {
    tv_arena_wide low;
    tv_arena_wide high;
} tv_range;

static inline tv_wide tv_least(tv_wide a, tv_wide b) {
    return a < b ? a : b;
}

static inline tv_wide tv_greatest(tv_wide a, tv_wide b) {
    return a > b ? a : b;
}

static inline tv_wide tv_magnitude(tv_wide a) {
    return a < 0 ? -a : a;
}

static inline tv_wide tv_range_clamp(tv_range range, tv_wide value) {
    return tv_least(tv_greatest(value, range.low), range.high);
}

static inline bool tv_range_holds(tv_range range, tv_wide value) {
    return range.low <= value && value <= range.high;
}

/* May be empty: low > high. No other function here takes an empty range. */
static inline tv_range tv_range_meet(tv_range a, tv_range b) {
    return (tv_range){tv_greatest(a.low, b.low), tv_least(a.high, b.high)};
}

static inline tv_range tv_range_hull(tv_range a, tv_range b) {
    return (tv_range){tv_least(a.low, b.low), tv_greatest(a.high, b.high)};
}

tv_range tv_range_of(tv_wide low, tv_wide high);
/* For the kinds from TV_TERM_ADD to TV_TERM_MAX. */
tv_range tv_range_apply(tv_term_kind kind, tv_range a, tv_range b);
/* sum + factor * part */
tv_range tv_range_add_scaled(tv_range sum, tv_wide factor, tv_range part);

/* Where to cut from `low` to `high`, 0 <= low < high, in two: the lower part's last value. A wide
 * range is halved by its number of digits, so small values are reached in few cuts. */
tv_wide tv_cut(tv_wide low, tv_wide high);

#endif
