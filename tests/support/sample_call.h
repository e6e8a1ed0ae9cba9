/* An encoded FlashAttn call, for load tests and benchmarks. Each number gives a different key. */
#ifndef TESTS_SUPPORT_SAMPLE_CALL_H
#define TESTS_SUPPORT_SAMPLE_CALL_H

#include "core/text.h"

tv_bytes sample_call(tv_arena *arena, uint64_t number, bool is_valid);

#endif
