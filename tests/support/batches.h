/* Runs batches of soups, and compares their results. */
#ifndef NDLIFE_TESTS_BATCHES_H
#define NDLIFE_TESTS_BATCHES_H

#include "analysis/objects/tally.h"
#include "analysis/search/batch.h"
#include "support/twin.h"

/* A cube of soup, for seeds 1 to `seeds`. */
struct batch_case {
    const char *rule;
    unsigned dims;
    uint64_t side;
    double density;
    uint64_t seeds, most_generations;
    const char *symmetry;
};

struct test_batch {
    ndlife_context *context;
    struct rule rule;
    struct batch *batch;
    struct tally tally;
    struct batch_result result;
};

/* It takes the context. Close it after a failure too. */
ndlife_status test_batch_open(struct test_batch *test, ndlife_context *context, const struct batch_case *soups);
void test_batch_run(struct test_batch *test, uint64_t first, uint64_t last);
/* Checks that the batch has freed all that it took. */
void test_batch_close(struct test_batch *test);

/* Null if there is none. */
const ndlife_object *tallied(const struct tally *tally, const char *code);
void assert_tallies_equal(const struct tally *a, const struct tally *b);
void assert_results_equal(const struct batch_result *a, const struct batch_result *b);
/* The context, which it frees, gives what one thread of the host does. */
void assert_same_as_one_thread(ndlife_context *context, const struct batch_case *soups);

#endif
