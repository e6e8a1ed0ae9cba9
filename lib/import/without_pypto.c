/* Lets the command line link until the dump importer is here; its definitions then win. */
#include "import/pypto.h"

#define WEAK __attribute__((weak))

WEAK tv_content tv_sniff(tv_arena *arena, tv_bytes head) {
    (void)arena, (void)head;
    return TV_CONTENT_DESCRIPTIONS;
}

WEAK int tv_parse_dump_date(const char *text) {
    (void)text;
    return 0;
}

WEAK tv_dump_reader *tv_dump_begin(tv_arena *arena, int date) {
    (void)date;
    tv_raise(arena, TENSORVET_UNAVAILABLE, "this build reads no dumps");
}

WEAK void tv_dump_feed(tv_dump_reader *reader, tv_bytes piece) {
    (void)reader, (void)piece;
}

WEAK tv_dump tv_dump_finish(tv_dump_reader *reader) {
    (void)reader;
    return (tv_dump){0};
}

WEAK tv_dump_path tv_parse_dump_path(tv_arena *arena, const char *path) {
    (void)arena, (void)path;
    return (tv_dump_path){0};
}
