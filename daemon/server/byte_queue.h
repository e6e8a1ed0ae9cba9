/* Bytes on their way in or out: added at the back, and consumed from the front. */
#ifndef TV_SERVER_BYTE_QUEUE_H
#define TV_SERVER_BYTE_QUEUE_H

#include "core/text.h"

/* Zero it to start. */
typedef struct byte_queue {
    uint8_t *memory;
    size_t start;
    size_t end;
    size_t capacity;
} byte_queue;

static inline size_t byte_queue_size(const byte_queue *queue) {
    return queue->end - queue->start;
}

static inline tv_bytes byte_queue_bytes(const byte_queue *queue) {
    return (tv_bytes){queue->memory ? queue->memory + queue->start : NULL, byte_queue_size(queue)};
}

/* Adds `size` bytes for the caller to fill in, and may move the others. NULL without memory. */
uint8_t *byte_queue_extend(byte_queue *queue, size_t size);
bool byte_queue_append(byte_queue *queue, tv_bytes bytes);
/* A queue that this empties keeps its memory only if that is little. */
void byte_queue_consume(byte_queue *queue, size_t size);
/* Leaves it empty and ready for use. */
void byte_queue_free(byte_queue *queue);

#endif
