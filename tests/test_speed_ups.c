/* What bench concludes from its times, which here are made up. */
#include "support/check.h"

#include "apps/bench/bench.h"

enum { TILE, HASH, DEVICE, CANDIDATES, SIZES = 4 };

static const struct device_description device;
static struct result results[SIZES * CANDIDATES];
static struct bench bench = {
    .workload_count = SIZES,
    .candidate_count = CANDIDATES,
    .candidates = {{.engine = "cpu-tile"}, {.engine = "cpu-hash"}, {.engine = "cl-tile", .device = &device}},
    .results = results};

/* A negative time is a run stopped after so long, and 0 is one that was not made. The sizes are 1, 2, 3 and 4. */
static void set_times(size_t candidate, const double *seconds) {
    for (size_t size = 0; size < SIZES; size++) {
        enum result_status status = seconds[size] > 0 ? FINISHED : seconds[size] < 0 ? TOO_SLOW : NOT_RUN;
        *result_of(&bench, size, candidate) =
            (struct result){.status = status, .median = seconds[size], .slower_than = -seconds[size]};
        bench.workloads[size].first_population = size + 1;
    }
}

static void assert_speed_up(size_t size, enum baseline baseline, double factor, bool is_lower_bound) {
    struct speed_up speed_up = speed_up_of(&bench, size, DEVICE, baseline);
    assert_true(speed_up.factor == factor);
    if (factor > 0) assert_int_equal(speed_up.is_lower_bound, is_lower_bound);
}

static void assert_crossover(enum baseline baseline, bool overtakes, uint64_t population) {
    struct crossover crossover = crossover_of(&bench, DEVICE, baseline);
    assert_int_equal(crossover.was_compared, population > 0);
    assert_int_equal(crossover.overtakes, overtakes);
    assert_int_equal(crossover.population, population);
}

static void speed_ups_name_their_baseline(void **state) {
    (void)state;
    set_times(TILE, (double[]){1, 8, 4, -8});
    set_times(HASH, (double[]){6, 4, -8, 0});
    set_times(DEVICE, (double[]){2, 2, 2, 2});
    assert_speed_up(0, OVER_HASH, 3, false);
    assert_speed_up(0, OVER_FASTEST_NATIVE, 0.5, false);
    assert_speed_up(1, OVER_FASTEST_NATIVE, 2, false);
    assert_speed_up(2, OVER_HASH, 4, true);
    assert_speed_up(2, OVER_FASTEST_NATIVE, 2, false);
    assert_speed_up(3, OVER_HASH, 0, false);
    assert_speed_up(3, OVER_FASTEST_NATIVE, 4, true);
    set_times(DEVICE, (double[]){2, 2, 16, 2});
    assert_speed_up(2, OVER_HASH, 0, false);
}

static void a_device_overtakes_only_if_it_stays_ahead(void **state) {
    (void)state;
    set_times(TILE, (double[]){3, 1, 3, 4});
    set_times(HASH, (double[]){1, -8, 0, 0});
    set_times(DEVICE, (double[]){2, 2, 2, 2});
    assert_crossover(OVER_HASH, true, 2);
    assert_crossover(OVER_FASTEST_NATIVE, true, 3);
    set_times(DEVICE, (double[]){2, 2, 2, -8});
    assert_crossover(OVER_FASTEST_NATIVE, false, 4);
    set_times(DEVICE, (double[]){0, 0, 0, 0});
    assert_crossover(OVER_HASH, false, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_ups_name_their_baseline),
        cmocka_unit_test(a_device_overtakes_only_if_it_stays_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
