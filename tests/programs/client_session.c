/* One client of the daemon at $TENSORVET_SOCKET, which runs a command for each line of its input:
 *
 *     check N   a batch of N distinct ops; prints how many results are right, and the first's cache
 *     fork N    the same N times over, one op at a time, in this process and in three children
 *     label X   sets the build label
 *
 * A result is right if it has the verdict and the key of the same check in process. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <tensorvet/checker.h>
#include <tensorvet/client.h>
#include <unistd.h>

#include "core/names.h"
#include "core/text.h"

static tensorvet_client *client;
static tensorvet_checker *checker;

static tensorvet_description *numbered(int64_t number) {
    tensorvet_description *shape =
        tensorvet_describe_shape("BSND", TENSORVET_INTS(1, number, 1, 1));
    tensorvet_add_expectation(shape, "S", "<=", tensorvet_int(number ? number + 1 : -1));
    return shape;
}

/* Frees both. */
static bool is_right(tensorvet_description *description, tensorvet_result *result) {
    tensorvet_result *own =
        tensorvet_checker_check(checker, tensorvet_description_encode(description));
    bool is_same = result->verdict && result->verdict == own->verdict &&
                   memcmp(result->key, own->key, sizeof own->key) == 0;
    tensorvet_result_free(own);
    tensorvet_result_free(result);
    tensorvet_description_free(description);
    return is_same;
}

static void check(size_t count) {
    tv_arena arena = tv_arena_make(SIZE_MAX);
    tensorvet_description **descriptions = TV_NEW(&arena, tensorvet_description *, count);
    tensorvet_result **results = TV_NEW(&arena, tensorvet_result *, count);
    for (size_t i = 0; i < count; i++)
        descriptions[i] = numbered((int64_t)i);
    bool has_failed = tensorvet_client_check_batch(client, descriptions, count, results);
    const char *how =
        has_failed ? tensorvet_client_error_message(client) : tv_cache_name(results[0]->cache);
    size_t right = 0;
    for (size_t i = 0; i < count; i++)
        right += is_right(descriptions[i], results[i]);
    printf("%zu %s\n", right, how);
    tv_arena_free(&arena);
}

static bool check_own_ops(size_t count) {
    bool are_right = true;
    for (size_t i = 0; i < count; i++) {
        tensorvet_description *own = numbered((int64_t)getpid() * 2 + (int64_t)i % 2);
        are_right &= is_right(own, tensorvet_client_check(client, own));
    }
    return are_right;
}

static void check_with_children(size_t count) {
    for (int i = 0; i < 3; i++) {
        if (fork() == 0) {
            bool are_right = check_own_ops(count);
            tensorvet_client_free(client);
            _exit(!are_right);
        }
    }
    int right = check_own_ops(count);
    for (int status; wait(&status) > 0;)
        right += status == 0;
    printf("%d processes\n", right);
}

int main(void) {
    client = tensorvet_client_new(NULL);
    checker = tensorvet_checker_new(NULL, 0);
    char command[16], word[64];
    while (scanf("%15s %63s", command, word) == 2) {
        if (tv_equal(command, "check"))
            check(strtoul(word, NULL, 10));
        else if (tv_equal(command, "fork"))
            check_with_children(strtoul(word, NULL, 10));
        else
            printf("%d\n", tensorvet_client_set_labels(client, NULL, word));
        (void)fflush(stdout);
    }
    tensorvet_checker_free(checker);
    tensorvet_client_free(client);
    return 0;
}
