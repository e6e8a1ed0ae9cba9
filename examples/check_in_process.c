/* Without a daemon: does the last tile of 128 stay inside a buffer of any length n?
 *
 *     cc check_in_process.c $(pkg-config --cflags --libs tensorvet tensorvet-client) && ./a.out */
#include <inttypes.h>
#include <stdio.h>
#include <tensorvet/checker.h>
#include <tensorvet/client.h>

int main(void) {
    tensorvet_description *tile =
        tensorvet_describe_access(TENSORVET_EXPRS("i * 128"), TENSORVET_EXPRS("n"));
    tensorvet_set_dims(tile, TENSORVET_FIELD_SHAPE, TENSORVET_INTS(128));
    tensorvet_add_symbol_range(tile, "n", tensorvet_int(1), tensorvet_int(4096));
    tensorvet_add_symbol_range(tile, "i", tensorvet_int(0), tensorvet_expr("(n + 127) / 128 - 1"));

    tensorvet_checker *checker = tensorvet_checker_new(NULL, 0);
    tensorvet_result *result = tensorvet_checker_check(checker, tensorvet_description_encode(tile));
    if (result->verdict == TENSORVET_ERROR)
        printf("no verdict: %s\n", result->error_message);
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const tensorvet_diagnostic *found = result->diagnostics[i];
        printf("%s: %s\n", found->rule, found->message);
        for (size_t k = 0; k < found->witness_count; k++)
            printf("  with %s = %" PRId64 "\n", found->witness[k].symbol, found->witness[k].value);
    }
    int status = result->verdict != TENSORVET_VALID;

    tensorvet_result_free(result);
    tensorvet_checker_free(checker);
    tensorvet_description_free(tile);
    return status;
}
