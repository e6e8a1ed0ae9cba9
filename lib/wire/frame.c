#include "wire/frame.h"

#include <pb_decode.h>
#include <pb_encode.h>

#include "core/limits.h"
#include "wire/varint.h"

_Static_assert(sizeof(pb_size_t) == 2, "Debian's nanopb is built without PB_FIELD_32BIT");

void tv_frame_header_write(uint8_t out[TV_FRAME_HEADER_SIZE], tv_frame_header header) {
    for (int i = 0; i < 4; i++) {
        out[i] = (uint8_t)(header.size >> 8 * i);
        out[4 + i] = (uint8_t)(header.id >> 8 * i);
    }
}

bool tv_frame_header_read(const uint8_t bytes[TV_FRAME_HEADER_SIZE], tv_frame_header *header,
                          tv_error *error) {
    *header = (tv_frame_header){0};
    for (int i = 0; i < 4; i++) {
        header->size |= (uint32_t)bytes[i] << 8 * i;
        header->id |= (uint32_t)bytes[4 + i] << 8 * i;
    }
    return header->size <= TV_MAX_FRAME_BYTES ||
           tv_fail(error, TENSORVET_LIMIT, "a frame of %u bytes passes the frame limit of %d MiB",
                   header->size, TV_MAX_FRAME_BYTES >> 20);
}

bool tv_field_take(tv_bytes *rest, uint32_t *tag, tv_bytes *body, tv_error *error) {
    const uint8_t *start = rest->at;
    uint64_t key = 0;
    uint64_t size = 0;
    size_t key_size = tv_varint_read(start, rest->size, &key);
    size_t length_size =
        key_size ? tv_varint_read(start + key_size, rest->size - key_size, &size) : 0;
    size_t header_size = key_size + length_size;
    if (!length_size || key > UINT32_MAX || (key & 7) != PB_WT_STRING ||
        size > rest->size - header_size)
        return tv_fail(error, TENSORVET_PROTOCOL, "the frame is no tensorvet.v1 message");
    *tag = (uint32_t)(key >> 3);
    *body = (tv_bytes){start + header_size, size};
    *rest = (tv_bytes){start + header_size + size, rest->size - header_size - size};
    return true;
}

bool tv_envelope_open(tv_bytes payload, uint32_t *tag, tv_bytes *body, tv_error *error) {
    return tv_field_take(&payload, tag, body, error) &&
           (!payload.size ||
            tv_fail(error, TENSORVET_PROTOCOL, "the frame holds more than one call"));
}

size_t tv_field_header_write(uint8_t out[TV_FIELD_HEADER_MAX], uint32_t tag, size_t body_size) {
    out[0] = (uint8_t)(tag << 3 | PB_WT_STRING);
    return 1 + tv_varint_write(out + 1, (uint32_t)body_size);
}

size_t tv_field_header_size(size_t body_size) {
    uint8_t header[TV_FIELD_HEADER_MAX];
    return tv_field_header_write(header, 1, body_size);
}

size_t tv_frame_write(uint8_t *out, size_t capacity, uint32_t id, uint32_t tag,
                      const pb_msgdesc_t *fields, const void *message) {
    size_t body_size = 0;
    pb_get_encoded_size(&body_size, fields, message);
    size_t payload_size = tv_field_header_size(body_size) + body_size;
    if (TV_FRAME_HEADER_SIZE + payload_size <= capacity) {
        tv_frame_header_write(out, (tv_frame_header){(uint32_t)payload_size, id});
        pb_ostream_t stream = pb_ostream_from_buffer(out + TV_FRAME_HEADER_SIZE, payload_size);
        pb_encode_tag(&stream, PB_WT_STRING, tag);
        pb_encode_submessage(&stream, fields, message);
    }
    return TV_FRAME_HEADER_SIZE + payload_size;
}

bool tv_message_read(tv_bytes body, const pb_msgdesc_t *fields, void *message, tv_error *error) {
    pb_istream_t stream = pb_istream_from_buffer(body.at, body.size);
    return pb_decode(&stream, fields, message) ||
           tv_fail(error, TENSORVET_PROTOCOL, "the message cannot be read: %s",
                   PB_GET_ERROR(&stream));
}

void tv_delivery_write(uint8_t out[TV_DELIVERY_SIZE], tensorvet_cache cache, bool recorded) {
    out[0] = tensorvet_v1_Result_cache_tag << 3 | PB_WT_VARINT;
    out[1] = (uint8_t)cache;
    out[2] = tensorvet_v1_Result_recorded_tag << 3 | PB_WT_VARINT;
    out[3] = recorded;
}
