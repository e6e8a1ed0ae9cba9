#include "support/sample_call.h"

#include "tensorvet/client.h"

tv_bytes sample_call(tv_arena *arena, uint64_t number, bool is_valid) {
    int64_t queries = 128 + (int64_t)(number % 10000);
    int64_t keys = 128 + (int64_t)(number / 10000);
    tensorvet_description *op = tensorvet_describe_op("FlashAttn");
    tensorvet_add_input(op, "q", "fp16", TENSORVET_INTS(2, queries, 8, 128));
    tensorvet_add_input(op, "k", "fp16", TENSORVET_INTS(2, keys, 2, 128));
    tensorvet_add_input(op, "v", is_valid ? "fp16" : "fp32", TENSORVET_INTS(2, keys, 2, 128));
    tensorvet_add_input(op, "metadata", "int32", TENSORVET_INTS(4096));
    tensorvet_add_output(op, "attn_out", "fp16", TENSORVET_INTS(2, queries, 8, 128));
    tensorvet_add_attr_string(op, "layout_q", "BSND");
    tensorvet_add_attr_string(op, "layout_kv", "BSND");
    tensorvet_add_attr_string(op, "layout_out", "BSND");
    tensorvet_bytes encoded = tensorvet_description_encode(op);
    tv_bytes copy = {tv_copy(arena, encoded.data, encoded.size, 1), encoded.size};
    tensorvet_description_free(op);
    return copy;
}
