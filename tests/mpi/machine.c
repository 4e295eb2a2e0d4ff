/* How the ranks on one host share it. */
#include "base/machine.h"
#include "mpi/suite.h"

#include <stdio.h>
#include <stdlib.h>

void ranks_share_cores_and_memory(void **state) {
    (void)state;
    shell_run(on_ranks(1, "run data/glider.txt -g 1 --profile"), 0);
    struct row alone = read_profile(1).rows[0];
    assert_int_equal(alone.threads, machine_threads());
    shell_run(on_ranks(3, "run data/glider.txt -g 1 --profile"), 0);
    struct row shared = read_profile(3).rows[2];
    assert_int_equal(shared.threads, alone.threads < 3 ? 1 : alone.threads / 3);
    assert_in_range(shared.budget, 1, alone.budget * 2 / 3); /* a third, but what is free changes */
    shell_run(on_ranks(2, "run data/glider.txt -g 1 --profile --threads 3 --memory 40M"), 0);
    struct row capped = read_profile(2).rows[1];
    assert_int_equal(capped.threads, 3);
    assert_int_equal(capped.budget, 40);
}

void ranks_take_different_devices(void **state) {
    (void)state;
    setenv("POCL_DEVICES", "basic pthread", 1);
    assert_agrees(3, "run --soup 30x30 -g 1 -e cl-tile --device portable --profile");
    unsetenv("POCL_DEVICES");
    struct profile profile = read_profile(3);
    assert_string_not_equal(profile.rows[0].where, profile.rows[1].where);
    assert_string_equal(profile.rows[0].where, profile.rows[2].where);
    assert_complains(on_ranks(2, "run --soup 30x30 -g 1 --device no-such"), 1, "no OpenCL device matches");
}

static void assert_fits_a_quarter(const char *start) {
    enum { RANKS = 4 };
    char *arguments;
    assert_true(asprintf(&arguments, "run %s -r B3/S456 -g 2 --profile", start) > 0);
    shell_run(on_ranks(1, "run data/glider.txt -g 1 --profile"), 0);
    unsigned long idle = read_profile(1).rows[0].peak;
    shell_run(on_ranks(1, arguments), 0);
    unsigned long whole = read_profile(1).rows[0].peak - idle;
    assert_agrees(RANKS, arguments);
    free(arguments);
    struct profile profile = read_profile(RANKS);
    for (unsigned rank = 0; rank < RANKS; rank++) assert_in_range(profile.rows[rank].peak, idle, idle + whole * 2 / 5);
}

/* A file comes sorted by last axis, so its cells all arrive at one end. */
void no_rank_holds_the_world(void **state) {
    (void)state;
    assert_fits_a_quarter("--soup 400x400x2000 --density 0.02 -e cpu-tile");
    shell_run("ndlife run --soup 400x400x2000 --density 0.02 -g 0 -o big.ndl", 0);
    assert_fits_a_quarter("big.ndl -e cpu-tile");
}
