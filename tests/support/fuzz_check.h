/* What the fuzz targets of the two importers do with a description that they have read. */
#ifndef TESTS_SUPPORT_FUZZ_CHECK_H
#define TESTS_SUPPORT_FUZZ_CHECK_H

#include "model/description.h"

enum {
    FUZZ_ARENA_BYTES = 256 << 20
};

/* Checks it and writes the result. Aborts if it gets a verdict but does not survive export. */
const tensorvet_result *fuzz_check(tv_arena *arena, const tv_description *description);

#endif
