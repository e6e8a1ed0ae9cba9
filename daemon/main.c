#include <argp.h>

#include "server/server.h"

/* glibc looks this up by name. */
TENSORVET_API const char *argp_program_version = "tensorvetd " TENSORVET_VERSION;

int main(int argc, char **argv) {
    return server_main(argc, argv);
}
