/* Seeded random numbers, the same on every machine (SplitMix64). */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdint.h>

uint64_t random_next(uint64_t *state);
/* From `low` to `high`, inclusive. */
int64_t random_between(uint64_t *state, int64_t low, int64_t high);

#endif
