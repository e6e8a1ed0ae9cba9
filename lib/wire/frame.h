/* Frames and their envelopes: what the daemon and the client both read and write. Nothing here
 * allocates or knows a socket. */
#ifndef TV_WIRE_FRAME_H
#define TV_WIRE_FRAME_H

#include <pb.h>

#include "core/text.h"
#include "tensorvet/v1/service.pb.h"

enum {
    TV_PROTOCOL_VERSION = 1,
    TV_FRAME_HEADER_SIZE = 8,
    TV_FIELD_HEADER_MAX = 6,
    TV_DELIVERY_SIZE = 4,
};

/* On the wire: two little-endian 32-bit numbers, in this order. */
typedef struct tv_frame_header {
    uint32_t size; /* of the payload that follows */
    uint32_t id;   /* chosen by the client and echoed; 0 on an error that answers no request */
} tv_frame_header;

void tv_frame_header_write(uint8_t out[TV_FRAME_HEADER_SIZE], tv_frame_header header);
/* False if the size is beyond the limit. The header is filled in either way. */
bool tv_frame_header_read(const uint8_t bytes[TV_FRAME_HEADER_SIZE], tv_frame_header *header,
                          tv_error *error);

/* A Request or Response is one length-delimited field, and a batch is a run of them. This takes the
 * next from the front of `rest`, which must not be empty. */
bool tv_field_take(tv_bytes *rest, uint32_t *tag, tv_bytes *body, tv_error *error);
/* The only field of a Request or Response. */
bool tv_envelope_open(tv_bytes payload, uint32_t *tag, tv_bytes *body, tv_error *error);
/* What comes before the body of such a field, for a tag below 16. Returns how much it wrote. */
size_t tv_field_header_write(uint8_t out[TV_FIELD_HEADER_MAX], uint32_t tag, size_t body_size);
size_t tv_field_header_size(size_t body_size);

/* A whole frame whose envelope holds, under `tag`, one of nanopb's structs. Returns its size, and
 * writes it if that is at most `capacity`. */
size_t tv_frame_write(uint8_t *out, size_t capacity, uint32_t id, uint32_t tag,
                      const pb_msgdesc_t *fields, const void *message);
bool tv_message_read(tv_bytes body, const pb_msgdesc_t *fields, void *message, tv_error *error);

/* The fields `cache` and `recorded`, to put after an encoded Result that has neither. */
void tv_delivery_write(uint8_t out[TV_DELIVERY_SIZE], tensorvet_cache cache, bool recorded);

#endif
