#include "apps/mpi/shared_search.h"

#include "analysis/results/search.h"
#include "apps/mpi/proxy.h"
#include "apps/mpi/rank_command.h"
#include "apps/mpi/search_round.h"

#define ROUND_SECONDS 1.0
enum { MOST_GROWTH = 8 };

static void adjust_shares(struct shared_search *self, unsigned ranks) {
    for (unsigned rank = 0; rank < ranks; rank++) {
        const struct round_report *report = &self->reports[rank];
        if (report->soups)
            self->shares[rank] = fmax(1, (double)report->soups * fmin(MOST_GROWTH, ROUND_SECONDS / report->seconds));
    }
}

/* Rank 0 takes the last part, since it must send the other commands before it starts. */
static ndlife_status run_round(ndlife_search *search, struct seed_range range) {
    struct session *session = search->context->proxy_data;
    struct shared_search *self = session->search;
    unsigned ranks = session->comm.ranks;
    double all_shares = 0;
    for (unsigned rank = 0; rank < ranks; rank++) all_shares += self->shares[rank];
    uint64_t left = MIN(range.last - range.first, UINT64_MAX - 1) + 1;
    double scale = fmin(1, (double)left / all_shares);
    ndlife_status status = NDLIFE_OK;
    for (unsigned rank = ranks; rank--;) {
        uint64_t count = (uint64_t)fmin(ceil(self->shares[rank] * scale), (double)left);
        session->command->other = range.first;
        session->command->count = count;
        range.first += count;
        left -= count;
        status = command_one(session, rank, SEARCH, 0);
    }
    TRY(status);
    adjust_shares(self, ranks);
    return search_progress(search);
}

static ndlife_status append_to_command(void *user, const void *bytes, size_t size) {
    struct rank_command *command = user;
    if (size > sizeof command->search - command->count) return NDLIFE_BAD_INPUT;
    memcpy(command->search + command->count, bytes, size);
    command->count += size;
    return NDLIFE_OK;
}

ndlife_status share_search(ndlife_search *search) {
    struct session *session = search->context->proxy_data;
    TRY(configure_ranks(session));
    session->command->count = 0;
    ndlife_status status = ndlife_search_save_to(search, NULL, append_to_command, session->command);
    if (status == NDLIFE_BAD_INPUT) return FAIL(session->front, status, "the rule is too long for ndlife-mpi");
    TRY(status);
    TRY(command_all(session, OPEN_SEARCH, session->command->count));
    session->search->whole = search;
    search->runner = run_round;
    return NDLIFE_OK;
}
