#ifndef TV_CORE_ERROR_H
#define TV_CORE_ERROR_H

#include <stdarg.h>

#include "tensorvet/result.h"

#define TV_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define TV_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Why there is no answer. It owns its text, so reporting one needs no memory. */
typedef struct tv_error {
    tensorvet_error_code code;
    char message[768];
} tv_error;

/* Returns false, for `return tv_fail(...)`. The message is always UTF-8; a long one is cut. */
bool tv_fail(tv_error *error, tensorvet_error_code code, const char *format, ...) TV_PRINTF(3, 4);
void tv_vfail(tv_error *error, tensorvet_error_code code, const char *format, va_list arguments)
    TV_PRINTF(3, 0);

#endif
