#include "cli/common/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static _Noreturn void raise_errno(tv_arena *arena) {
    char cause[128];
    tv_raise(arena, TENSORVET_UNAVAILABLE, "%s", strerror_r(errno, cause, sizeof cause));
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

int stream_open(tv_arena *arena, const char *path) {
    if (tv_equal(path, "-"))
        return STDIN_FILENO;
    int *descriptor = TV_NEW(arena, int, 1);
    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (*descriptor < 0)
        raise_errno(arena);
    tv_arena_defer(arena, close_descriptor, descriptor);
    return *descriptor;
}

bool stream_read(int descriptor, tv_buffer *into) {
    char *room = tv_buffer_room(into, PIECE_BYTES);
    ssize_t got = TEMP_FAILURE_RETRY(read(descriptor, room, PIECE_BYTES));
    if (got < 0)
        raise_errno(into->arena);
    into->size += (size_t)got;
    return got > 0;
}
