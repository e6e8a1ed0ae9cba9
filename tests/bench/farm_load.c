/* bench_farm_load MODE SOCKET FIRST AMOUNT: sends FlashAttn calls numbered from FIRST, under labels
 * of a usual length.
 *
 *     fill      AMOUNT calls in batches, new or not
 *     latency   for AMOUNT ms one at a time, one in ten new; prints the mean round trip in seconds
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/load.h"
#include "support/sample_call.h"

enum {
    BATCH = 1000,
    ROUND = 10
};

typedef struct {
    double seconds;
    size_t misses;
} round_trip;

static round_trip ask(tv_arena *arena, int descriptor, uint64_t first, size_t count) {
    tv_arena_reset(arena);
    tv_bytes *calls = TV_NEW(arena, tv_bytes, count);
    for (size_t i = 0; i < count; i++)
        calls[i] = sample_call(arena, first + i, true);
    tv_bytes request = load_request(arena, calls, count);
    tv_buffer reply = {.arena = arena};
    double start = load_seconds();
    load_send(descriptor, request);
    load_receive(descriptor, 1, &reply);
    double seconds = load_seconds() - start;
    return (round_trip){seconds,
                        load_count_misses(tv_arena_scratch(arena), tv_buffer_bytes(&reply))};
}

static double mean_latency(tv_arena *arena, int descriptor, uint64_t first, double seconds) {
    double waited = 0;
    uint64_t rounds = 0;
    for (double end = load_seconds() + seconds; load_seconds() < end; rounds++) {
        round_trip fresh = ask(arena, descriptor, first + rounds, 1);
        if (!fresh.misses)
            errx(EXIT_FAILURE, "a call was not new");
        waited += fresh.seconds;
        for (uint64_t known = 1; known < ROUND; known++)
            waited += ask(arena, descriptor, known, 1).seconds;
    }
    return waited / (double)(rounds * ROUND);
}

int main(int argc, char **argv) {
    if (argc != 5)
        errx(EXIT_FAILURE, "usage: %s fill|latency SOCKET FIRST AMOUNT", argv[0]);
    int descriptor = load_open(argv[2]);
    uint64_t first = strtoull(argv[3], NULL, 10);
    uint64_t amount = strtoull(argv[4], NULL, 10);
    tv_arena arena = tv_arena_make(SIZE_MAX);
    if (tv_equal(argv[1], "latency"))
        printf("%.9f\n", mean_latency(&arena, descriptor, first, (double)amount / 1e3));
    else
        for (uint64_t sent = 0; sent < amount; sent += BATCH)
            ask(&arena, descriptor, first + sent, BATCH);
    tv_arena_free(&arena);
    return EXIT_SUCCESS;
}
