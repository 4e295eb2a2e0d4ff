#include "apps/mpi/team.h"

#include "apps/cli/terminal/signals.h"
#include "base/machine.h"

#include <signal.h>
#include <string.h>

struct cause team_note_cause(const struct team *team, ndlife_status status) {
    struct cause cause = {.status = status, .link = team->link};
    if (status) memcpy(cause.message, ndlife_message(team->context), sizeof cause.message);
    /* A slab counts generations in its own way, and the whole world adds the true one. */
    char *tail = strstr(cause.message, "; the last finished generation");
    if (tail) *tail = '\0';
    return cause;
}

ndlife_status team_restore_cause(struct team *team, const struct cause *cause) {
    return cause->status ? FAIL(team->context, cause->status, "%s", cause->message) : NDLIFE_OK;
}

ndlife_status team_blame(struct team *team, const struct cause *cause) {
    return FAIL(team->front, cause->status, "rank %u on %s: %s", cause->link.rank, cause->link.host, cause->message);
}

/* A signal to any rank is one to rank 0, whose program knows what to do about it. */
static void pass_on(struct team *team, int signal) {
    team->is_interrupted = true;
    signal_pass_on(signal);
}

ndlife_status team_exchange_news(struct team *team, struct news own) {
    own.signal = signal_caught();
    link_share(&own, sizeof own, team->news);
    unsigned first = 0, failures = 0;
    for (unsigned rank = team->link.ranks; rank--;) {
        if (team->news[rank].signal) pass_on(team, team->news[rank].signal);
        if (team->news[rank].status) first = rank;
        failures += team->news[rank].status != NDLIFE_OK;
    }
    if (!failures) return NDLIFE_OK;
    struct cause cause = team_note_cause(team, own.status);
    link_broadcast(first, &cause, sizeof cause);
    bool is_general =
        cause.status == NDLIFE_CANCELLED || (cause.status == NDLIFE_BAD_INPUT && failures == team->link.ranks);
    return is_general ? FAIL(team->front, cause.status, "%s", cause.message) : team_blame(team, &cause);
}

ndlife_status team_agree(struct team *team, ndlife_status own) {
    return team_exchange_news(team, (struct news){.status = own});
}

void team_lift_cap(struct team *team) {
    ndlife_context *context = team->context;
    size_t cap = team->tally.memory_cap, there = context->memory_used + machine_free_memory() / context->part_count;
    context->memory_cap = MAX(cap, MIN(cap + cap / 2, there));
}
