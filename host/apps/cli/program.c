#include "apps/cli/program.h"

#include "apps/cli/command.h"
#include "apps/cli/options/engine_options.h"
#include "apps/cli/terminal/signals.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2, EXIT_SIGNAL = 128 };

static ndlife_status show_overview(const struct program *program) {
    printf("%s %s\n\nUsage:\n", program->name, program->purpose);
    for (const struct command *const *command = program->commands; *command; command++)
        printf("  %s %s%s\n      %s\n", program->name, (*command)->name, (*command)->operands, (*command)->purpose);
    options_describe(stdout, ~0U);
    puts("\nExamples:");
    for (const struct command *const *command = program->commands; *command; command++)
        fputs((*command)->examples, stdout);
    puts("\nExit status: 0 done, 2 bad usage or input, 1 any other failure, 128 + n after signal n.");
    return NDLIFE_OK;
}

static ndlife_status show_help(const struct program *program, const struct command *command) {
    printf("Usage: %s %s%s [options]\n  %s\n", program->name, command->name, command->operands, command->purpose);
    options_describe(stdout, command->option_groups | COMMON_OPTIONS);
    printf("\nFields for --json and --print:\n  %s\n\nExamples:\n%s", command->fields, command->examples);
    return NDLIFE_OK;
}

static ndlife_status check_field(const char *wanted, const char *fields) {
    if (!wanted) return NDLIFE_OK;
    for (const char *field = fields; *field; field += strspn(field, ", ")) {
        size_t length = strcspn(field, ",");
        if (length == strlen(wanted) && !strncmp(field, wanted, length)) return NDLIFE_OK;
        field += length;
    }
    return REFUSE("--print takes one of %s; not '%s'", fields, wanted);
}

static ndlife_status show_version(const struct options *options) {
    TRY(check_field(options->print, "version"));
    if (!wants_report(options)) {
        printf("ndlife %s\n", ndlife_version());
        return NDLIFE_OK;
    }
    struct report report = {.out = stdout, .only = options->print};
    report_text(&report, "version", ndlife_version());
    report_end(&report);
    return NDLIFE_OK;
}

static ndlife_status run_checked(ndlife_context *context, const struct command *command, struct options *options) {
    const char *misplaced = options_first_given(options, ~(command->option_groups | COMMON_OPTIONS));
    if (misplaced)
        return REFUSE("%s does not take --%s; see %s %s --help", command->name, misplaced, options->program,
                      command->name);
    if (options->operand_count > command->most_operands)
        return REFUSE("unexpected argument '%s'; usage: %s %s%s", options->operands[command->most_operands],
                      options->program, command->name, command->operands);
    TRY(check_field(options->print, command->fields));
    if (options->csv && wants_report(options)) return REFUSE("give --csv or --json, not both");
    if (command->option_groups & ENGINE_OPTIONS && !command->sets_engine_options)
        TRY_LIBRARY(context, set_engine_options(context, options));
    return command->run(context, options);
}

static const char *take_operand(struct options *options) {
    if (!options->operand_count) return NULL;
    options->operand_count--;
    return *options->operands++;
}

static ndlife_status dispatch(const struct program *program, ndlife_context *context, struct options *options) {
    if (options->version) return show_version(options);
    const char *name = take_operand(options);
    if (name && !strcmp(name, "help")) {
        options->help = true;
        name = take_operand(options);
    }
    if (!name && options->help) return show_overview(program);
    if (!name) return REFUSE("no command given; see %s --help", program->name);
    for (const struct command *const *command = program->commands; *command; command++)
        if (!strcmp((*command)->name, name))
            return options->help ? show_help(program, *command) : run_checked(context, *command, options);
    return REFUSE("unknown command '%s'; see %s --help", name, program->name);
}

/* Keeps a file that is opened later from taking the descriptor of a closed standard stream. /dev/null is opened in the
 * wrong direction, so using the stream still fails. */
static void fill_closed_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static int exit_code(ndlife_status status) {
    if (status && signal_caught()) return EXIT_SIGNAL + signal_caught();
    switch (status) {
    case NDLIFE_OK: return EXIT_SUCCESS;
    case NDLIFE_BAD_INPUT: return EXIT_BAD_INPUT;
    case NDLIFE_PIPE_CLOSED: return EXIT_SIGNAL + SIGPIPE;
    default: return EXIT_FAILURE;
    }
}

ndlife_context *program_context(void) {
    fill_closed_streams();
    ndlife_context *context = ndlife_context_new();
    if (!context) return NULL;
    signals_catch(context);
    ndlife_set_warning(context, print_warning, NULL);
    return context;
}

int program_run(const struct program *program, ndlife_context *context, int argc, char **argv) {
    struct options options;
    ndlife_status status = options_parse(&options, program->name, argc, argv);
    if (!status) status = dispatch(program, context, &options);
    if (!status) status = check_printed(stdout);
    return exit_code(status);
}
