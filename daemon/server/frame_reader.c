#include "server/frame_reader.h"

static tv_bytes take_up_to(tv_bytes *input, size_t wanted) {
    tv_bytes front = {input->at, input->size < wanted ? input->size : wanted};
    *input = (tv_bytes){(const uint8_t *)input->at + front.size, input->size - front.size};
    return front;
}

frame_outcome frame_reader_take(frame_reader *reader, tv_bytes *input, frame *taken,
                                tv_error *error) {
    tv_bytes piece = take_up_to(input, TV_FRAME_HEADER_SIZE - reader->header_size);
    memcpy(reader->header + reader->header_size, piece.at, piece.size);
    reader->header_size += piece.size;
    if (reader->header_size < TV_FRAME_HEADER_SIZE)
        return FRAME_INCOMPLETE;

    tv_frame_header header;
    bool is_allowed = tv_frame_header_read(reader->header, &header, error);
    *taken = (frame){.id = header.id};
    if (!is_allowed)
        return FRAME_REFUSED;

    piece = take_up_to(input, header.size - byte_queue_size(&reader->payload));
    if (piece.size < header.size) {
        if (!byte_queue_append(&reader->payload, piece)) {
            tv_fail(error, TENSORVET_NO_MEMORY, "out of memory for a frame of %u bytes",
                    header.size);
            return FRAME_REFUSED;
        }
        if (byte_queue_size(&reader->payload) < header.size)
            return FRAME_INCOMPLETE;
        piece = byte_queue_bytes(&reader->payload);
    }
    taken->payload = piece;
    taken->storage = reader->payload;
    *reader = (frame_reader){0};
    return FRAME_COMPLETE;
}

void frame_reader_free(frame_reader *reader) {
    byte_queue_free(&reader->payload);
    reader->header_size = 0;
}

bool frame_keep(frame *kept) {
    if (!kept->storage.memory && !byte_queue_append(&kept->storage, kept->payload))
        return false;
    kept->payload = byte_queue_bytes(&kept->storage);
    return true;
}
