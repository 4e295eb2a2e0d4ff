/* ndlife-mpi. Rank 0 runs ndlife's own commands, on a context whose worlds are spread over all the ranks. */
#include "apps/mpi/commands.h"
#include "apps/mpi/orders.h"
#include "apps/mpi/spread.h"
#include "apps/mpi/tally.h"

#include <stdio.h>
#include <stdlib.h>

static void pass_warning(void *user, const char *message) {
    const struct team *team = user;
    context_warn(team->front, "rank %u: %s", team->link.rank, message);
}

static int lead(struct team *team, int argc, char **argv) {
    team->front->proxy_engine = &spread_engine;
    team->front->proxy_data = team;
    int code = program_run(&mpi_program, team->front, argc, argv);
    (void)fflush(stdout);
    team->front->proxy_engine = NULL;
    if (team->front->device == team->context->device) team->front->device = NULL; /* it was only lent */
    team->order->count = !code && team->context->profiling;
    (void)order_all(team, DISMISS, 0);
    return code;
}

int main(int argc, char **argv) {
    struct team team = {.front = program_context()};
    team.link = link_open(&argc, &argv);
    team.context = ndlife_context_new();
    team.order = calloc(1, sizeof *team.order);
    team.news = calloc(team.link.ranks, sizeof *team.news);
    if (!team.front || !team.context || !team.order || !team.news) link_abort("out of memory");
    ndlife_set_warning(team.context, pass_warning, &team);

    /* Launchers pass on the one status that is not 0. */
    int code = EXIT_SUCCESS;
    if (team.link.rank)
        orders_serve(&team);
    else
        code = lead(&team, argc, argv);
    if (team.order->count) tally_print(&team);

    ndlife_context_free(team.context);
    ndlife_context_free(team.front);
    free(team.order);
    free(team.news);
    link_close();
    return code;
}
