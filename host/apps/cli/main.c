#include "apps/cli/command.h"
#include "apps/cli/program.h"

#include <stdlib.h>

static const struct command *const commands[] = {&run_command,
                                                 &info_command,
                                                 &convert_command,
                                                 &view_command,
                                                 &identify_command,
                                                 &census_command,
                                                 &search_command,
                                                 &survey_command,
                                                 &bench_command,
                                                 &rules_command,
                                                 &devices_command,
                                                 &selftest_command,
                                                 NULL};

static const struct program ndlife = {"ndlife", "runs Life-like automata on a lattice of up to 64 dimensions.",
                                      commands};

int main(int argc, char **argv) {
    ndlife_context *context = program_context();
    if (!context) {
        complain("out of memory");
        return EXIT_FAILURE;
    }
    int code = program_run(&ndlife, context, argc, argv);
    ndlife_context_free(context);
    return code;
}
