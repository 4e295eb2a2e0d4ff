#include "apps/mpi/job.h"

#include "apps/mpi/proxy.h"
#include "apps/mpi/rank_command.h"
#include "apps/mpi/rank_profile.h"
#include "apps/mpi/search_round.h"

#include <stdio.h>
#include <stdlib.h>

static void pass_warning(void *user, const char *message) {
    const struct session *session = user;
    context_warn(session->front, "rank %u: %s", session->comm.rank, message);
}

static int lead(struct session *session, job_program_fn *program, int argc, char **argv) {
    session->front->proxy_engine = &mpi_engine;
    session->front->proxy_data = session;
    int code = program(session->front, argc, argv);
    (void)fflush(stdout);
    session->front->proxy_engine = NULL;
    if (session->front->device == session->context->device)
        session->front->device = NULL; /* it belongs to the slabs' context */
    session->command->count = !code && session->context->profiling;
    (void)command_all(session, QUIT, 0);
    return code;
}

int job_run(job_program_fn *program, ndlife_context *context, int argc, char **argv) {
    struct session session = {.front = context};
    session.comm = comm_open(&argc, &argv);
    session.context = ndlife_context_new();
    session.command = calloc(1, sizeof *session.command);
    session.statuses = calloc(session.comm.ranks, sizeof *session.statuses);
    if (!session.front || !session.context || !session.command || !session.statuses) comm_abort("out of memory");
    ndlife_set_warning(session.context, pass_warning, &session);

    /* A launcher exits with the one code that is not 0. */
    int code = EXIT_SUCCESS;
    if (session.comm.rank)
        serve_commands(&session);
    else
        code = lead(&session, program, argc, argv);
    if (session.command->count) rank_profile_print(&session);

    shared_search_close(&session);
    ndlife_context_free(session.context);
    ndlife_context_free(session.front);
    free(session.command);
    free(session.statuses);
    comm_close();
    return code;
}
