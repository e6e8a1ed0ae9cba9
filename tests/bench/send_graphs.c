/* bench_send_graphs SOCKET OPS FIRST COUNT: sends COUNT distinct valid graphs, numbered from FIRST,
 * one after the other, and prints the seconds that each took. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/load.h"
#include "support/sample_graph.h"

int main(int argc, char **argv) {
    if (argc != 5)
        errx(EXIT_FAILURE, "usage: %s SOCKET OPS FIRST COUNT", argv[0]);
    tv_arena arena = tv_arena_make(SIZE_MAX);
    tv_bytes graph = sample_graph_bytes(&arena, strtoul(argv[2], NULL, 10), 100000000);
    tv_bytes request = load_request(&arena, &graph, 1);
    /* Renaming one tensor makes it a new graph at no cost here, so the daemon is never idle. */
    static const char first_id[] = "seed100000000";
    char *id = memmem(request.at, request.size, first_id, sizeof first_id - 1);
    unsigned number = (unsigned)strtoul(argv[3], NULL, 10);
    tv_buffer reply = {.arena = &arena};
    tv_arena *scratch = tv_arena_scratch(&arena);
    int descriptor = load_open(argv[1]);
    for (size_t left = strtoul(argv[4], NULL, 10); left; left--) {
        memcpy(id, tv_format(scratch, "seed%09u", number++), sizeof first_id - 1);
        double start = load_seconds();
        load_send(descriptor, request);
        load_receive(descriptor, 1, &reply);
        printf("%f\n", load_seconds() - start);
        (void)fflush(stdout);
        if (!load_count_misses(scratch, tv_buffer_bytes(&reply)))
            errx(EXIT_FAILURE, "a graph was not new");
    }
    tv_arena_free(&arena);
    return EXIT_SUCCESS;
}
