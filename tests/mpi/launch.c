#include "base/context.h"
#include "mpi/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These are Open MPI's. MPICH needs none of them. */
void launch_locally(void) {
    static const char *const settings[][2] = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"OMPI_MCA_plm", "isolated"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self,vader"},
        {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"}, /* containers forbid it */
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"OMPI_MCA_orte_execute_quiet", "1"},
        {"OMPI_MCA_odls_base_sigkill_timeout", "0"}, /* or each failure takes 2 s */
        {"HWLOC_COMPONENTS", "-opencl,-gl"},         /* which start drivers, and look for a display */
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) setenv(settings[i][0], settings[i][1], 1);
    setenv("LSAN_OPTIONS", "suppressions='" SOURCE_DIR "/tests/mpi/leaks.supp':print_suppressions=0", 1);
}

static const char *launch(unsigned ranks, const char *wrapper, const char *arguments) {
    static char command[2048];
    snprintf(command, sizeof command, "timeout -k 5 300 " MPIEXEC " -n %u %s ndlife-mpi %s", ranks, wrapper, arguments);
    return command;
}

const char *on_ranks(unsigned ranks, const char *arguments) {
    return launch(ranks, "", arguments);
}

static void summarise(const char *command, char *summary, size_t capacity) {
    shell_run(command, 0);
    snprintf(summary, capacity, "%s", text_of("out"));
    assert_non_null(strstr(summary, "digest"));
    char *engine = strstr(summary, "\nengine");
    if (engine) *engine = '\0';
}

static void compare(unsigned ranks, const char *wrapper, const char *arguments) {
    char command[2048], alone[2048], together[2048];
    snprintf(command, sizeof command, "ndlife %s", arguments);
    summarise(command, alone, sizeof alone);
    summarise(launch(ranks, wrapper, arguments), together, sizeof together);
    if (strcmp(alone, together) != 0) fail_msg("%u ranks, %s:\n%s\nbut alone:\n%s", ranks, arguments, together, alone);
}

void assert_agrees(unsigned ranks, const char *arguments) {
    compare(ranks, "", arguments);
}

void assert_agrees_on_slow_network(unsigned ranks, const char *arguments) {
    compare(ranks, ON_MINIMAL_MPI "HALO_SECONDS=0.05", arguments);
}

static unsigned long next_number(const char **text) {
    char *end;
    *text += strcspn(*text, "0123456789");
    assert_true(**text);
    unsigned long number = strtoul(*text, &end, 10);
    *text = end;
    return number;
}

struct profile read_profile(unsigned ranks) {
    struct profile profile = {0};
    const char *text = text_of("err");
    profile.exchanges = next_number(&text);
    profile.generations = next_number(&text);
    profile.moves = next_number(&text);
    profile.axis = next_number(&text);
    for (struct row *row = profile.rows; row < profile.rows + ranks; row++) {
        assert_int_equal(next_number(&text), row - profile.rows);
        row->threads = next_number(&text);
        row->budget = next_number(&text);
        row->peak = next_number(&text);
        row->halo_bytes = next_number(&text);
        row->moved_bytes = next_number(&text);
        row->overlaps = next_number(&text);
        int length = (int)strcspn(text, "\n");
        snprintf(row->where, sizeof row->where, "%.*s", length, text);
        text += length;
    }
    return profile;
}
