/* Scan, radix sort and compaction, in both shapes and at every kind of key width. */
#include "support/check.h"
#include "support/primitive_checks.h"

#include <stdio.h>

static struct bench bench;

static void scans_any_count(void **state) {
    (void)state;
    static const uint32_t counts[] = {0, 1, 2, 255, 1024, 1025, 4097, 70001, 200003};
    for (size_t i = 0; i < COUNT_OF(counts); i++) check_scan(&bench, counts[i]);
}

static void sorts_any_length(void **state) {
    (void)state;
    static const uint32_t lengths[] = {0, 1, 2, 257, 2304, 3841, 4628, 20011};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) check_sort(&bench, 8 * (unsigned)bench.key_bytes, &lengths[i], 1);
    /* long enough for a CPU's threads to share */
    if (!bench.context->device->gpu_shape) check_sort(&bench, 8 * (unsigned)bench.key_bytes, &(uint32_t){300007}, 1);
}

static void sorts_only_the_bits_in_use(void **state) {
    (void)state;
    static const unsigned bits[] = {1, 7, 13, 31, 32, 33, 47, 64, 65, 100, 129, 700};
    for (size_t i = 0; i < COUNT_OF(bits) && bits[i] <= 8 * bench.key_bytes; i++) {
        check_sort(&bench, bits[i], LENGTHS(0, 700, 1, 0, 33));
        check_sort(&bench, bits[i], LENGTHS(9001, 0, 3, 8200));
    }
}

static void compacts_ragged_chunks(void **state) {
    (void)state;
    check_compaction(&bench, LENGTHS(0));
    check_compaction(&bench, LENGTHS(1));
    check_compaction(&bench, LENGTHS(5, 300, 0, 1, 77, 0, 1000));
    check_compaction(&bench, LENGTHS(30011, 2, 0, 19000));
}

/* With an argument it runs the kinds whose programs no other quick test builds. */
int main(int argc, char **argv) {
    (void)argv;
    static const struct {
        const char *shape;
        size_t key_bytes, group_size;
    } kinds[] = {{"cpu", 4, 0}, {"cpu", 8, 0},  {"cpu", 16, 0}, {"cpu", 96, 0}, {"gpu", 4, 0},
                 {"gpu", 8, 0}, {"gpu", 16, 0}, {"gpu", 96, 0}, {"gpu", 8, 64}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_any_count),
        cmocka_unit_test(sorts_any_length),
        cmocka_unit_test(sorts_only_the_bits_in_use),
        cmocka_unit_test(compacts_ragged_chunks),
    };
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if ((kinds[i].key_bytes > 16 || kinds[i].group_size) != (argc > 1)) continue;
        bench = bench_new(kinds[i].shape, kinds[i].key_bytes, kinds[i].group_size);
        printf("%s shape, %zu-byte keys, groups of %zu\n", kinds[i].shape, bench.key_bytes,
               program_group_size(bench.primitives.program));
        failures += cmocka_run_group_tests(tests, NULL, NULL);
        bench_free(&bench);
    }
    return failures != 0;
}
