/* What bench concludes from its times, which here are made up. */
#include "support/check.h"

#include "apps/bench/bench.h"

enum { TILE, HASH, DEVICE, CANDIDATES, SIZES = 4 };

static const struct device_description device = {.info.type = "cpu"};
static struct result results[SIZES * CANDIDATES];
static struct bench bench = {.workload_count = SIZES,
                             .candidate_count = CANDIDATES,
                             .candidates = {{.engine = "cpu-tile"},
                                            {.engine = "cpu-hash"},
                                            {.engine = "cl-tile", .twin = "cpu-tile", .device = &device}},
                             .platform.device_count = 1,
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
    assert_speed_up(1, OVER_TWIN, 4, false);
    assert_speed_up(3, OVER_TWIN, 4, true);
    assert_true(speed_up_of(&bench, 0, HASH, OVER_TWIN).factor == 0);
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

static void assert_answer(double tile, double hash, double opencl, const char *expected) {
    set_times(TILE, (double[SIZES]){tile});
    set_times(HASH, (double[SIZES]){hash});
    set_times(DEVICE, (double[SIZES]){opencl});
    assert_string_equal(workload_answer(&bench, 0).text, expected);
}

#define HASH_ENGINE " as the CPU engine (cpu-hash)"
#define TILE_ENGINE " as the fastest CPU engine (cpu-tile)."

static void the_answer_names_any_faster_native_engine(void **state) {
    (void)state;
    assert_answer(9, 5.2, 2, "OpenCL (cl-tile) ran 2.6 times as fast" HASH_ENGINE ".");
    assert_answer(1, 50, 2,
                  "OpenCL (cl-tile) ran 25 times as fast" HASH_ENGINE ", but took 2.0 times as long" TILE_ENGINE);
    assert_answer(3, 6, 2,
                  "OpenCL (cl-tile) ran 3.0 times as fast" HASH_ENGINE ", and ran 1.5 times as fast" TILE_ENGINE);
    assert_answer(1, 2, 6,
                  "OpenCL (cl-tile) took 3.0 times as long" HASH_ENGINE ", and took 6.0 times as long" TILE_ENGINE);
    assert_answer(0, 2.02, 2, "OpenCL (cl-tile) ran about as fast" HASH_ENGINE ".");
    assert_answer(0, -5.98, 2, "OpenCL (cl-tile) ran at least 2.9 times as fast" HASH_ENGINE ".");
    assert_answer(1, -1.5, 2, "OpenCL (cl-tile) took 2.0 times as long as the CPU engine (cpu-tile).");
    assert_answer(0, 0, 2, "OpenCL (cl-tile) took 2.00 s, with no CPU engine's time to compare.");
    assert_answer(1, 4, -8,
                  "No OpenCL engine finished; the fastest CPU engine (cpu-tile) ran 4.0 times as fast as cpu-hash.");
    assert_answer(4, 1, 0, "No OpenCL engine finished; the fastest CPU engine (cpu-hash) took 1.00 s.");
    assert_answer(-1, -1, 0, "No engine finished.");
    result_of(&bench, 0, DEVICE)->status = DISAGREED;
    assert_string_equal(workload_answer(&bench, 0).text, "An engine gave a wrong result, so no time counts.");
}

static void noise_is_flagged_where_it_is_quoted(void **state) {
    (void)state;
    const char *noisy = "OpenCL (cl-tile) ran 2.0 times as fast" HASH_ENGINE "; the times were noisy.";
    const char *steady = "OpenCL (cl-tile) ran 2.0 times as fast" HASH_ENGINE ".";
    assert_answer(9, 2e-4, 1e-4, noisy);
    assert_answer(9, 4, 2, steady);
    *result_of(&bench, 0, TILE) = (struct result){.least = 5, .median = 9, .most = 20};
    *result_of(&bench, 0, HASH) = (struct result){.least = 3.8, .median = 4, .most = 4.4};
    assert_string_equal(workload_answer(&bench, 0).text, steady);
    result_of(&bench, 0, HASH)->most = 5;
    assert_string_equal(workload_answer(&bench, 0).text, noisy);
}

static void a_gpu_is_missed_only_if_there_is_none(void **state) {
    (void)state;
    static struct platform platform = {.device_count = 1, .devices = {{.info.type = "cpu"}}};
    assert_null(hardware_remark(&platform));
    platform.was_searched = true;
    assert_non_null(strstr(hardware_remark(&platform), "No GPU was found"));
    platform.has_gpu = true;
    assert_non_null(strstr(hardware_remark(&platform), "found but not chosen"));
    platform.devices[0].info.type = "gpu";
    assert_null(hardware_remark(&platform));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_ups_name_their_baseline),
        cmocka_unit_test(a_device_overtakes_only_if_it_stays_ahead),
        cmocka_unit_test(the_answer_names_any_faster_native_engine),
        cmocka_unit_test(noise_is_flagged_where_it_is_quoted),
        cmocka_unit_test(a_gpu_is_missed_only_if_there_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
