#include "cli/commands.h"

int command_blame(tv_arena *arena, int argc, char **argv) {
    (void)argc;
    tv_raise(arena, TENSORVET_UNAVAILABLE, "%s is not built yet", argv[0]);
}
