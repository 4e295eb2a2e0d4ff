/* The GPU shapes of scan, radix sort and compaction: a few groups and a ragged tail. */
#include "support/check.h"
#include "support/primitive_checks.h"

static void several_groups_and_tiles(void **state) {
    (void)state;
    struct bench bench = bench_new("gpu", 8, 64);
    check_scan(&bench, 2100);
    check_sort(&bench, 8, LENGTHS(1301));
    check_compaction(&bench, LENGTHS(2500, 0, 700));
    bench_free(&bench);
}

static void every_width(void **state) {
    (void)state;
    static const unsigned key_bytes[] = {4, 16, 24, 96}, bits[] = {9, 33, 65, 9};
    for (size_t i = 0; i < COUNT_OF(key_bytes); i++) {
        struct bench bench = bench_new("gpu", key_bytes[i], 4);
        check_sort(&bench, bits[i], LENGTHS(i ? 13 : 150, 0));
        check_compaction(&bench, LENGTHS(70));
        bench_free(&bench);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(several_groups_and_tiles), cmocka_unit_test(every_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
