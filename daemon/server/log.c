#include "server/log.h"

#include <stdio.h>
#include <time.h>

#include "core/text.h"

typedef struct {
    tv_arena arena;
    log_level level;
    const char *event;
    char text[2048];
} log_entry;

static void write_entry(void *argument) {
    static const char *const levels[] = {"info", "warning", "error"};
    log_entry *entry = argument;
    time_t now = time(NULL);
    char stamp[32];
    (void)strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
    tv_buffer line = {.arena = &entry->arena};
    tv_append_format(&line, "%s %s %s: ", stamp, levels[entry->level], entry->event);
    tv_append_printable(&line, entry->text);
    tv_append_string(&line, "\n");
    (void)fwrite(line.at, 1, line.size, stderr);
}

void log_event(log_level level, const char *event, const char *format, ...) {
    log_entry entry = {tv_arena_make(SIZE_MAX), level, event};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(entry.text, sizeof entry.text, format, arguments);
    va_end(arguments);
    tv_error error;
    if (!tv_try(&entry.arena, write_entry, &entry, &error))
        (void)fprintf(stderr, "%s: no memory to say more\n", event);
    tv_arena_free(&entry.arena);
}
