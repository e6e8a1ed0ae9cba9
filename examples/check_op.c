/* Asks the daemon about an attention call whose causal mask has the wrong size.
 *
 *     cc check_op.c $(pkg-config --cflags --libs tensorvet-client) && ./a.out */
#include <stdio.h>
#include <tensorvet/client.h>

int main(void) {
    tensorvet_description *op = tensorvet_describe_op("FlashAttn");
    tensorvet_add_input(op, "q", "fp16", TENSORVET_INTS(2, 4096, 8, 128));
    tensorvet_add_input(op, "k", "fp16", TENSORVET_INTS(2, 4096, 2, 128));
    tensorvet_add_input(op, "v", "fp16", TENSORVET_INTS(2, 4096, 2, 128));
    tensorvet_add_input(op, "attn_mask", "int8", TENSORVET_INTS(4096, 4096));
    tensorvet_add_input(op, "metadata", "int32", TENSORVET_INTS(4096));
    tensorvet_add_output(op, "attn_out", "fp16", TENSORVET_INTS(2, 4096, 8, 128));
    tensorvet_add_attr_int(op, "mask_mode", 3);

    tensorvet_client *client = tensorvet_client_new(NULL);
    tensorvet_result *result = tensorvet_client_check(client, op);
    if (result->verdict == TENSORVET_ERROR)
        printf("no verdict: %s\n", result->error_message);
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const tensorvet_diagnostic *found = result->diagnostics[i];
        printf("%s: %s\n  help: %s\n", found->rule, found->message, found->hint);
    }
    int status = result->verdict != TENSORVET_VALID;

    tensorvet_result_free(result);
    tensorvet_client_free(client);
    tensorvet_description_free(op);
    return status;
}
