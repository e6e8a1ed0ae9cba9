/* The log, on standard error: "TIME LEVEL EVENT: text", one event a line. */
#ifndef TV_SERVER_LOG_H
#define TV_SERVER_LOG_H

#include "core/error.h"

typedef enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR
} log_level;

/* `event` is a fixed word, for programs that read the log. The text may quote anything. */
void log_event(log_level level, const char *event, const char *format, ...) TV_PRINTF(3, 4);

#endif
