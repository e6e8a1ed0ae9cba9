/* The form in which a description passes between <tensorvet/client.h> and <tensorvet/checker.h>. */
#ifndef TENSORVET_BYTES_H
#define TENSORVET_BYTES_H

#include <stddef.h>

/* An encoded tensorvet.v1.Description. */
typedef struct tensorvet_bytes {
    const void *data;
    size_t size;
} tensorvet_bytes;

#endif
