#include "core/error.h"

#include <stdio.h>
#include <string.h>

#include "core/utf8.h"

void tv_vfail(tv_error *error, tensorvet_error_code code, const char *format, va_list arguments) {
    /* The arguments may point into the message that this one replaces. */
    char message[sizeof error->message];
    (void)vsnprintf(message, sizeof message, format, arguments);
    size_t size = strlen(message);
    for (size_t at = 0; (at += tv_utf8_prefix(message + at, size - at)) < size;)
        message[at] = '?';
    error->code = code;
    memcpy(error->message, message, size + 1);
}

bool tv_fail(tv_error *error, tensorvet_error_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tv_vfail(error, code, format, arguments);
    va_end(arguments);
    return false;
}
