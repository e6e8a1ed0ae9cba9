#include <cstdio>
#include <tensorvet/checker.h>
#include <tensorvet/client.h>

int main() {
    tensorvet_description *shape = tensorvet_describe_shape("BSND", TENSORVET_INTS(2, 128, 8, 64));
    tensorvet_add_expectation(shape, "N", nullptr, tensorvet_int(16));
    tensorvet_description *access =
        tensorvet_describe_access(TENSORVET_EXPRS("2 + 2"), TENSORVET_INTS(8));
    tensorvet_set_dims(access, TENSORVET_FIELD_SHAPE, tensorvet_ints({4}));

    tensorvet_client *client = tensorvet_client_new(nullptr);
    tensorvet_checker *checker = tensorvet_checker_new(nullptr, 0);
    for (tensorvet_result *result :
         {tensorvet_client_check(client, shape),
          tensorvet_checker_check(checker, tensorvet_description_encode(access))}) {
        std::printf("verdict %d, ", result->verdict);
        tensorvet_result_free(result);
    }
    std::printf("releases %s %s\n", tensorvet_client_version(), tensorvet_checker_version());
}
