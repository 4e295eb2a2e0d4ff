#include "apps/mpi/session.h"

#include "apps/cli/terminal/signals.h"
#include "base/machine.h"

#include <signal.h>
#include <string.h>

struct rank_failure session_note_failure(const struct session *session, ndlife_status status) {
    struct rank_failure failure = {.status = status, .comm = session->comm};
    if (status) memcpy(failure.message, ndlife_message(session->context), sizeof failure.message);
    /* A slab counts generations from the start of the round. Rank 0's world appends the true number. */
    char *tail = strstr(failure.message, "; the last finished generation");
    if (tail) *tail = '\0';
    return failure;
}

ndlife_status session_restore_failure(struct session *session, const struct rank_failure *failure) {
    return failure->status ? FAIL(session->context, failure->status, "%s", failure->message) : NDLIFE_OK;
}

ndlife_status session_report_failure(struct session *session, const struct rank_failure *failure) {
    return FAIL(session->front, failure->status, "rank %u on %s: %s", failure->comm.rank, failure->comm.host,
                failure->message);
}

/* A signal to any rank is forwarded to the program on rank 0, which handles it. */
static void forward_signal(struct session *session, int signal) {
    session->is_interrupted = true;
    signal_pass_on(signal);
}

ndlife_status session_share_status(struct session *session, struct rank_status own) {
    own.signal = signal_caught();
    comm_all_gather(&own, sizeof own, session->statuses);
    unsigned first = 0, failures = 0;
    for (unsigned rank = session->comm.ranks; rank--;) {
        if (session->statuses[rank].signal) forward_signal(session, session->statuses[rank].signal);
        if (session->statuses[rank].status) first = rank;
        failures += session->statuses[rank].status != NDLIFE_OK;
    }
    if (!failures) return NDLIFE_OK;
    struct rank_failure failure = session_note_failure(session, own.status);
    comm_broadcast(first, &failure, sizeof failure);
    bool is_general =
        failure.status == NDLIFE_CANCELLED || (failure.status == NDLIFE_BAD_INPUT && failures == session->comm.ranks);
    return is_general ? FAIL(session->front, failure.status, "%s", failure.message)
                      : session_report_failure(session, &failure);
}

ndlife_status session_agree(struct session *session, ndlife_status own) {
    return session_share_status(session, (struct rank_status){.status = own});
}

void session_lift_cap(struct session *session) {
    ndlife_context *context = session->context;
    size_t cap = session->profile.memory_cap,
           there = context->memory_used + machine_free_memory() / context->part_count;
    context->memory_cap = MAX(cap, MIN(cap + cap / 2, there));
}
