#include "mpi/suite.h"

#include <string.h>

int main(int argc, char **argv) {
    const struct CMUnitTest usual[] = {
        cli_test(gliders_cross_moving_edges),
        cli_test(thin_slabs_and_empty_ranks),
        cli_test(other_rules_and_dimensions),
        cli_test(states_and_grids),
        cli_test(interiors_step_before_late_halos),
        cli_test(the_edges_of_int64),
        cli_test(a_halo_gives_no_false_birth_beyond_int64),
        cli_test(worlds_at_rest_finish_at_once),
        cli_test(queries_match_the_oracle),
        cli_test(outputs_are_identical),
        cli_test(checkpoints_pass_between_any_ranks),
        cli_test(searches_share_out_their_seeds),
        cli_test(refusals_are_said_once),
        cli_test(a_rank_without_threads_ends_them_all),
        cli_test(waiting_makes_progress_on_any_mpi),
        cli_test(a_closed_pipe_ends_the_job_quietly),
        cli_test(one_rank_runs_out_of_memory),
        cli_test(a_signal_to_one_rank_saves),
        cli_test(a_killed_rank_leaves_the_checkpoint_whole),
        cli_test(ranks_share_cores_and_memory),
    };
    const struct CMUnitTest costly[] = {cli_test(opencl_engines), cli_test(ranks_take_different_devices),
                                        cli_test(no_rank_holds_the_world)};
    launch_locally();
    if (argc > 1 && !strcmp(argv[1], "--costly")) return cmocka_run_group_tests(costly, NULL, NULL);
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(usual, NULL, NULL);
}
