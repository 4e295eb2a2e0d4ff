/* The commands bench and selftest, driven through a shell. */
#include "support/faulty_driver.h"
#include "support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#define NO_PLATFORM "mkdir -p none; OCL_ICD_VENDORS=$PWD/none OCL_ICD_FILENAMES= "
#define FAULTY_DRIVER "OCL_ICD_VENDORS=pocl.icd POCL_EXTRA_BUILD_FLAGS='" FAULTY_BUILD_FLAGS "' "
#define GLIDER SOURCE_DIR "/data/glider.txt"
/* Prints the named column of bench's CSV, with a space after each row. */
#define COLUMN(name) " --csv | awk -F, 'NR == 1 {while ($++i != \"" name "\");} NR > 1 {printf \"%s \", $i}'"

/* Runs the command, and looks for each of the phrases in its two streams. */
static void check_run(const char *command, int expected, const char *const *phrases) {
    char line[1024];
    snprintf(line, sizeof line, "(%s) >out 2>&1", command);
    int status = system(line); // NOLINT(cert-env33-c)
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected)
        fail_msg("%s: wait status %#x, but expected exit %d: %s", command, status, expected, text_of("out"));
    for (; *phrases; phrases++)
        if (!strstr(text_of("out"), *phrases)) fail_msg("%s: no \"%s\" in: %s", command, *phrases, text_of("out"));
}
#define assert_says(command, status, ...) check_run(command, status, (const char *const[]){__VA_ARGS__, NULL})

static void a_workload_meets_its_known_digest(void **state) {
    (void)state;
    assert_says("ndlife bench --workloads puzzle4,puzzle4 -e cpu --details", 0,
                "\npuzzle4: B3/S23 in 4D, 6 generations\n", "vs hash", "1.00x",
                "became 2880; digest 1933bf7eaf541ced from 3 engines, as known\n");
    assert_says("ndlife bench --workloads puzzle4 -e cpu-hash --repeats 2 --json", 0, NDLIFE_VERSION,
                "\"status\": \"ok\", \"runs\": 2, ", "\"speedup_over_cpu_hash\": 1, ", "\"agree\": true}\n");
}

static void swarms_meet_their_known_digests(void **state) {
    (void)state;
    assert_says("ndlife bench --workloads dense2,gliders3 -e cpu-tile --repeats 1 --time-limit 999", 0,
                "c916844573373cd1 from 1 engine, as known", "a8a3858a5c25ee0e from 1 engine, as known");
    assert_says("ndlife bench " GLIDER " --copies 7 --spread 99999 --orient random -g 4 -e cpu", 0,
                "35 cells became 35; digest ", "from 3 engines");
    assert_says("ndlife bench " GLIDER " --copies 999999999999999 --spread 9 -g 4 -e cpu", 2, "2^44 cells");
}

static void the_work_is_the_sum_of_the_populations(void **state) {
    (void)state;
    assert_says("ndlife bench - -g 1001 -e cpu <" GLIDER COLUMN("cell_generations"), 0, "5005 5005 ");
    /* The R-pentomino has 5, 6, 7 and then 9 cells. */
    assert_says("ndlife bench " SOURCE_DIR "/data/r-pentomino.rle -g 4 -e cpu" COLUMN("cell_generations"), 0, "27 27 ");
}

static void csv_quotes_what_it_must(void **state) {
    (void)state;
    assert_says("cp " GLIDER " 'a,\"b'; ndlife bench 'a,\"b' -g 1 -e cpu-hash --csv", 0, "workload,dims,rule,",
                ",platform,driver,version,", "\n\"a,\"\"b\",2,B3/S23,1,cpu-hash,");
}

static void engines_that_cannot_finish_are_shown(void **state) {
    (void)state;
    assert_says("ndlife bench " GLIDER " -r R2,C0,M0,S1..1,B1..1,NM -g 4 -e cpu", 0,
                "cpu-tile         refused: ", "so not checked");
    assert_says("ndlife bench --workloads puzzle7 -e cpu --memory 1M" COLUMN("status"), 0,
                "out of memory out of memory ");
    /* The tile engines skip tiles that repeat, so only cpu-hash has to step every blinker. */
    assert_says("echo '3o!' >b.rle; ndlife bench b.rle -g 1000000000000 -e cpu --time-limit 1 --repeats 1", 0,
                "cpu-hash         skipped: at generation ", "time limit of 1 s", "(cpu-tile) ran at least ");
}

static void a_device_is_named_profiled_and_swept(void **state) {
    (void)state;
    assert_says("ndlife bench --soup 64x64 -g 8 -e cl-sort,cpu-hash --device cpu --profile", 0, "\ndevice ", "driver ",
                "from 2 engines", "profile of cl-sort", "\n    emit ", "\n    sort ", "host waits a generation",
                "a device copy moves");
    assert_says("ndlife bench --soup 64x64 -g 8 -e cl-sort --device cpu --profile --print results", 0,
                "\"speedup_over_cpu_hash\": null", "\"stages\": [{\"name\": \"", "\"copy_bytes_per_second\": ");
    assert_says("ndlife bench --sweep -g 1 -e cl-sort,cpu-hash --device cpu --memory 2M --repeats 1", 0,
                "\n16x16: ", "\n32x32: ");
    assert_says("ndlife bench --sweep -g 1 -e cl-sort,cpu-hash --device cpu --memory 2M --repeats 1 | tail", 0,
                "No engine finished.", "overtake", " starting cells\n");
}

#define ON_POCL "OCL_ICD_VENDORS=pocl.icd ndlife bench --soup 64x64 -g 8 -e cl-sort,cpu-hash"

static void the_answer_comes_last(void **state) {
    (void)state;
    assert_says(ON_POCL " | tail -2", 0, "No GPU was found: OpenCL ran on the CPU", "\nsoup: OpenCL (cl-sort) ",
                " as the CPU engine (cpu-hash)");
    assert_says(ON_POCL, 0, " stepping   cells/s    memory  speed vs twin\n", "x cpu-hash");
    assert_says(ON_POCL " --json", 0, "\"twin\": null, \"speedup_over_twin\": null", "\"twin\": \"cpu-hash\"",
                "\"answers\": [{\"workload\": \"soup\", \"answer\": \"OpenCL (cl-sort) ", "\"gpu_found\": false");
    assert_says(NO_PLATFORM "ndlife bench --soup 8x8 -g 1 | tail -2", 0,
                "No GPU was found, nor any other OpenCL device",
                "\nsoup: No OpenCL engine ran; the fastest CPU engine (");
    assert_says("ndlife bench --soup 8x8 -g 1 -e cpu --print gpu_found", 0, "null\n");
}

static void a_faulty_device_fails_the_bench(void **state) {
    (void)state;
    assert_says(FAULTY_DRIVER "ndlife bench --soup 9x9x9 -r B5/S45 -g 2 -e cpu-tile,cl-tile", 1, "DISAGREES: digest ",
                "the first run to finish gave", "ndlife: cl-tile on ");
    assert_says(FAULTY_DRIVER "ndlife bench --soup 9x9x9 -r B5/S45 -g 2 -e cpu,cl-tile --print agree", 1, "false\n");
    assert_says(FAULTY_DRIVER "ndlife bench --workloads puzzle4 -e cl-sort", 1, "FAILED: ", "build kernels");
}

static void selftest_tells_sound_from_faulty(void **state) {
    (void)state;
    assert_says("ndlife selftest -e cl-sort --device cpu --kernel-shape cpu", 0, NDLIFE_VERSION, " instructions, ",
                "driver ", "buffers up to", "cl-sort   cpu shape", "Every check passed.");
    assert_says(FAULTY_DRIVER "ndlife selftest -e cl-sort --json", 1,
                "\"shape\": \"cpu\", \"failure\": \"32-bit keys: ", "\"shape\": \"gpu\", \"failure\": \"",
                "\"passed\": false}", "2 of 2 checks failed");
}

static void both_work_without_opencl(void **state) {
    (void)state;
    assert_says(NO_PLATFORM "ndlife selftest", 0, "No OpenCL device was found", "cpu-hash  native", "cpu-tile  native",
                "fold      native", "Every check passed.");
    assert_says(NO_PLATFORM "ndlife selftest -e opencl", 1, "no OpenCL device was found");
    assert_says(NO_PLATFORM "ndlife bench --workloads puzzle4", 0, "only the cpu engines run", "  fold ",
                "from 4 engines");
    assert_says(NO_PLATFORM "ndlife bench --workloads puzzle4 -e fold,cpu-tile", 0, "  fold ", "from 2 engines");
    assert_says(NO_PLATFORM "ndlife bench -e cl-tile", 1, "no OpenCL device was found");
    assert_says(NO_PLATFORM "ndlife bench --device gpu", 1, "no OpenCL device was found");
}

#define BENCH_COLUMN(start, column)                                                                                    \
    NO_PLATFORM "ndlife bench " start " -g 1 --repeats 1 2>err" COLUMN(column) "; echo ."

static void fold_runs_where_the_library_would_choose_it(void **state) {
    (void)state;
    assert_says(BENCH_COLUMN("--soup 3x3 -d 4", "engine"), 0, "cpu-tile cpu-brick cpu-hash fold .");
    assert_says(BENCH_COLUMN("--soup 3x3x3 -d 5", "status"), 0, "ok ok ok .");
    assert_says(BENCH_COLUMN("--soup 3x3 -d 4 -r B2/S1V", "status"), 0, "refused ok refused .");
    assert_says(BENCH_COLUMN("--soup 3x3 -d 3", "engine"), 0, "cpu-tile cpu-brick cpu-hash .");
    assert_says(BENCH_COLUMN("--soup 3x3x3 -d 4", "engine"), 0, "cpu-tile cpu-brick cpu-hash .");
    assert_says(BENCH_COLUMN("--soup 3x3x1x1 --copies 2 --spread 50", "engine"), 0, "cpu-tile cpu-brick cpu-hash .");
}

static void hashlife_runs_when_it_is_named_or_the_run_is_long(void **state) {
    (void)state;
    assert_says(BENCH_COLUMN("--soup 9x9 -e hashlife,cpu-tile", "status"), 0, "ok ok .");
    assert_says(NO_PLATFORM "ndlife bench --soup 9x9 -g 4096 --repeats 1 2>err" COLUMN("engine") "; echo .", 0,
                "cpu-tile cpu-brick cpu-hash hashlife .");
}

static void bad_requests_are_refused(void **state) {
    (void)state;
    assert_says("ndlife bench -e cpu --workloads soup2,", 2, "unknown workload ''; choose from quick", "large-grow4\n");
    assert_says("ndlife bench -e cpu,auto", 2, "cannot time the engine 'auto'");
    assert_says("ndlife bench -e cpu --device 0", 2, "--device needs an OpenCL engine");
    assert_says("ndlife bench -e cpu " GLIDER, 2, "needs -g N");
    assert_says("ndlife bench -e cpu " GLIDER " -g 0", 2, "at least 1");
    assert_says("ndlife bench -e cpu missing.rle -g 1", 2, "missing.rle");
    assert_says("ndlife bench -e cpu -g 5", 2, "--generations needs a file or --soup");
    assert_says("ndlife bench -e cpu --sweep --workloads quick", 2, "only one of");
    assert_says("ndlife bench -e cpu --sweep -r B0/S1", 2, "B0");
    assert_says("ndlife bench --csv --json", 2, "not both");
    assert_says("ndlife bench --csv --profile", 2, "use --json");
    assert_says("ndlife selftest -e cpu --device 0", 2, "uses no OpenCL device");
}

int main(void) {
    if (setenv("PATH", BUILD_DIR ":/usr/bin:/bin", 1)) return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        scratch_test(a_workload_meets_its_known_digest),
        scratch_test(swarms_meet_their_known_digests),
        scratch_test(the_work_is_the_sum_of_the_populations),
        scratch_test(csv_quotes_what_it_must),
        scratch_test(engines_that_cannot_finish_are_shown),
        scratch_test(a_device_is_named_profiled_and_swept),
        scratch_test(the_answer_comes_last),
        scratch_test(a_faulty_device_fails_the_bench),
        scratch_test(selftest_tells_sound_from_faulty),
        scratch_test(both_work_without_opencl),
        scratch_test(fold_runs_where_the_library_would_choose_it),
        scratch_test(hashlife_runs_when_it_is_named_or_the_run_is_long),
        scratch_test(bad_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
