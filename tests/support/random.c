#include "support/random.h"

uint64_t random_next(uint64_t *state) {
    uint64_t mixed = *state += 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
    return mixed ^ mixed >> 31;
}

int64_t random_between(uint64_t *state, int64_t low, int64_t high) {
    uint64_t choices = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (choices ? random_next(state) % choices : random_next(state)));
}
