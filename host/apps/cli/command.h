/* A new command is one file in commands/ that defines a `struct command`, and one row in main.c. */
#ifndef NDLIFE_APPS_CLI_COMMAND_H
#define NDLIFE_APPS_CLI_COMMAND_H

#include "apps/cli/reports/report.h"
#include "apps/cli/terminal/console.h"

struct command {
    const char *name, *operands, *purpose;
    const char *examples;     /* whole lines */
    unsigned option_groups;   /* in addition to COMMON_OPTIONS */
    bool sets_engine_options; /* the command applies them itself, to contexts that it makes */
    int most_operands;
    const char *fields; /* of its report, separated by ", ", so that --print is checked before a long run */
    /* The context has the engine options, if the command takes them. The operands start after the command's name. */
    ndlife_status (*run)(ndlife_context *context, struct options *options);
};

extern const struct command run_command, info_command, convert_command, view_command, identify_command, census_command,
    search_command, survey_command, bench_command, rules_command, devices_command, selftest_command;

#endif
