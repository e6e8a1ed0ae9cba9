/* Sort and sweep. A sweep along one axis alone compares all the tiles in a row of a grid with each
 * other. So the boxes are first parted into groups wherever a sweep finds a gap, axis after axis,
 * which leaves every tile of a grid by itself. Only the groups that remain are compared. */
#include "check/graph/boxes.h"

#include <stdlib.h>

#include "core/checked.h"

enum {
    /* A gap on a later axis may open one on an earlier axis. */
    PARTING_ROUNDS = 3
};

/* A box's first and last index on one axis. */
typedef struct {
    int64_t low;
    int64_t high;
    const tv_box *box;
    bool starts_group;
} entry;

static entry project(const tv_box *box, size_t axis) {
    if (axis >= box->offset.count)
        return (entry){INT64_MIN, INT64_MAX, box};
    entry range = {.low = box->offset.at[axis].value, .box = box};
    if (!tv_add(range.low, box->shape.at[axis].value - 1, &range.high))
        range.high = INT64_MAX;
    return range;
}

static int compare_entries(const void *a, const void *b) {
    const entry *left = a;
    const entry *right = b;
    if (left->low != right->low)
        return left->low < right->low ? -1 : 1;
    return (left->box > right->box) - (left->box < right->box);
}

static void sort_along(entry *group, size_t count, size_t axis) {
    for (size_t i = 0; i < count; i++)
        group[i] = project(group[i].box, axis);
    qsort(group, count, sizeof *group, compare_entries);
}

static size_t group_size(const entry *group, size_t available) {
    size_t size = 1;
    while (size < available && !group[size].starts_group)
        size++;
    return size;
}

static void part_along(entry *group, size_t count, size_t axis) {
    sort_along(group, count, axis);
    int64_t reach = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        group[i].starts_group = !i || group[i].low > reach;
        reach = group[i].high > reach ? group[i].high : reach;
    }
}

/* How many pairs a sweep along the sorted group would compare. */
static uint64_t sweep_cost(const entry *group, size_t count) {
    uint64_t pairs = 0;
    for (size_t i = 0; i < count; i++) {
        size_t met = i;
        for (size_t beyond = count; met + 1 < beyond;) {
            size_t middle = met + (beyond - met) / 2;
            *(group[middle].low <= group[i].high ? &met : &beyond) = middle;
        }
        pairs += met - i;
    }
    return pairs;
}

static void sort_along_cheapest_axis(entry *group, size_t count, size_t rank) {
    size_t cheapest = 0;
    uint64_t least = UINT64_MAX;
    for (size_t axis = 0; axis < rank; axis++) {
        sort_along(group, count, axis);
        uint64_t cost = sweep_cost(group, count);
        if (cost < least) {
            least = cost;
            cheapest = axis;
        }
    }
    sort_along(group, count, cheapest);
}

static bool intersect(const tv_box *a, const tv_box *b, size_t rank) {
    for (size_t axis = 0; axis < rank; axis++) {
        entry left = project(a, axis);
        entry right = project(b, axis);
        if (left.high < right.low || right.high < left.low)
            return false;
    }
    return true;
}

/* False if the allowance ran out. */
static bool sweep(tv_box_search *search, entry *group, size_t count, size_t rank) {
    sort_along_cheapest_axis(group, count, rank);
    for (size_t i = 0; i < count; i++) {
        tv_poll(search->context);
        for (size_t k = i + 1; k < count && group[k].low <= group[i].high; k++) {
            if (!*search->allowance)
                return false;
            --*search->allowance;
            if (!intersect(group[i].box, group[k].box, rank))
                continue;
            bool is_in_order = group[i].box < group[k].box;
            search->first = group[is_in_order ? i : k].box;
            search->second = group[is_in_order ? k : i].box;
            return true;
        }
    }
    return true;
}

static bool is_empty(const tv_box *box) {
    for (size_t axis = 0; axis < box->shape.count; axis++)
        if (box->shape.at[axis].value <= 0)
            return true;
    return false;
}

bool tv_find_intersection(tv_box_search *search, const tv_box *boxes, size_t box_count) {
    entry *entries = TV_NEW(search->scratch, entry, box_count);
    size_t count = 0;
    size_t rank = 0;
    for (const tv_box *box = boxes; box < boxes + box_count; box++) {
        if (is_empty(box))
            continue;
        entries[count++].box = box;
        rank = box->offset.count > rank ? box->offset.count : rank;
    }
    *search->allowance += TV_PAIRS_PER_BOX * count;
    search->first = search->second = NULL;

    for (size_t step = 0; step < PARTING_ROUNDS * rank; step++) {
        tv_poll(search->context);
        for (size_t start = 0, size; start < count; start += size) {
            size = group_size(entries + start, count - start);
            if (size > 1)
                part_along(entries + start, size, step % rank);
        }
    }
    for (size_t start = 0, size; start < count && !search->first; start += size) {
        size = group_size(entries + start, count - start);
        if (size > 1 && !sweep(search, entries + start, size, rank))
            return false;
    }
    return true;
}
