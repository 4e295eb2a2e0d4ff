/* ndlife-mpi on local ranks, against plain ndlife. */
#ifndef NDLIFE_TESTS_MPI_SUITE_H
#define NDLIFE_TESTS_MPI_SUITE_H

#include "support/shell.h"

/* launch.c */

#define ON_MINIMAL_MPI " env LD_PRELOAD='" MINIMAL_MPI "' ASAN_OPTIONS=verify_asan_link_order=0 "

/* Keeps the ranks to this machine, however many cores it has and whoever runs them. */
void launch_locally(void);
/* The shell command for so many ranks. It lasts until the next call. */
const char *on_ranks(unsigned ranks, const char *arguments);
/* Runs both programs, and compares all of the summary but its times and engine. */
void assert_agrees(unsigned ranks, const char *arguments);
/* The same, where every halo is slow to arrive. */
void assert_agrees_on_slow_network(unsigned ranks, const char *arguments);

/* What --profile left in the file err. */
struct profile {
    unsigned long exchanges, generations, moves, axis;
    struct row {
        unsigned long threads, budget, peak, halo_bytes, moved_bytes, overlaps;
        char where[256];
    } rows[8];
};
struct profile read_profile(unsigned ranks);

/* worlds.c */
void gliders_cross_moving_edges(void **state);
void thin_slabs_and_empty_ranks(void **state);
void other_rules_and_dimensions(void **state);
void states_and_grids(void **state);
void interiors_step_before_late_halos(void **state);
void the_edges_of_int64(void **state);
void a_halo_gives_no_false_birth_beyond_int64(void **state);
void worlds_at_rest_finish_at_once(void **state);
void queries_match_the_oracle(void **state);
void outputs_are_identical(void **state);
void checkpoints_pass_between_any_ranks(void **state);
void opencl_engines(void **state);

/* searches.c */
void searches_share_out_their_seeds(void **state);

/* failures.c */
void refusals_are_said_once(void **state);
void a_rank_without_threads_ends_them_all(void **state);
void waiting_makes_progress_on_any_mpi(void **state);
void a_closed_pipe_ends_the_job_quietly(void **state);
void one_rank_runs_out_of_memory(void **state);
void a_signal_to_one_rank_saves(void **state);
void a_killed_rank_leaves_the_checkpoint_whole(void **state);

/* machine.c */
void ranks_share_cores_and_memory(void **state);
void ranks_take_different_devices(void **state);
void no_rank_holds_the_world(void **state);

#endif
