#include "core/interner.h"

/* Inlined, so that the client library needs libc alone. */
#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct tv_slot {
    uint32_t hash;
    uint32_t number_plus_one; /* 0: empty */
} tv_slot;

uint64_t tv_hash(const void *bytes, size_t size) {
    return XXH3_64bits(size ? bytes : "", size);
}

static tv_slot *find_slot(const tv_interner *interner, uint32_t hash, tv_bytes key) {
    size_t mask = interner->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        tv_slot *slot = &interner->slots[at];
        if (!slot->number_plus_one)
            return slot;
        if (slot->hash != hash)
            continue;
        tv_bytes held = interner->keys.at[slot->number_plus_one - 1];
        if (held.size == key.size && (!key.size || memcmp(held.at, key.at, key.size) == 0))
            return slot;
    }
}

static void double_slots(tv_interner *interner) {
    size_t count = interner->slot_count ? interner->slot_count * 2 : 16;
    tv_slot *slots = TV_NEW(interner->arena, tv_slot, count);
    for (size_t i = 0; i < interner->slot_count; i++) {
        tv_slot slot = interner->slots[i];
        if (!slot.number_plus_one)
            continue;
        size_t at = slot.hash & (count - 1);
        while (slots[at].number_plus_one)
            at = (at + 1) & (count - 1);
        slots[at] = slot;
    }
    interner->slots = slots;
    interner->slot_count = count;
}

uint32_t tv_intern(tv_interner *interner, const void *key, size_t size) {
    if (interner->keys.count * 2 >= interner->slot_count)
        double_slots(interner);
    uint32_t hash = (uint32_t)tv_hash(key, size);
    tv_slot *slot = find_slot(interner, hash, (tv_bytes){key, size});
    if (!slot->number_plus_one) {
        tv_bytes copy = {tv_string(interner->arena, key, size), size};
        TV_PUSH(interner->arena, interner->keys, copy);
        *slot = (tv_slot){hash, (uint32_t)interner->keys.count};
    }
    return slot->number_plus_one - 1;
}

uint32_t tv_interned(const tv_interner *interner, const void *key, size_t size) {
    if (!interner->slot_count)
        return TV_NONE;
    uint32_t hash = (uint32_t)tv_hash(key, size);
    return find_slot(interner, hash, (tv_bytes){key, size})->number_plus_one - 1;
}
