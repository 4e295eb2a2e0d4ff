#include "apps/mpi/search_round.h"

#include "analysis/results/search.h"
#include "apps/cli/terminal/signals.h"
#include "base/memory.h"
#include "util/clock.h"

enum { FIRST_SHARE = 16 };

static ndlife_status resize(struct text *text, size_t size) {
    char *bytes = memory_resize(text->context, text->bytes, size, 1);
    if (!bytes) return NDLIFE_OUT_OF_MEMORY;
    text->bytes = bytes;
    text->size = size;
    return NDLIFE_OK;
}

static ndlife_status append(void *user, const void *bytes, size_t size) {
    struct text *text = user;
    TRY(resize(text, text->size + size));
    memcpy(text->bytes + text->size - size, bytes, size);
    return NDLIFE_OK;
}

static ndlife_status open_own(struct session *session, const char *json, size_t size) {
    ndlife_context *context = session->context;
    struct shared_search *self = session->search = memory_new(context, 1, sizeof *self);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    self->text.context = context;
    self->reports = memory_new(context, session->comm.ranks, sizeof *self->reports);
    self->shares = memory_new(context, session->comm.ranks, sizeof *self->shares);
    if (!self->reports || !self->shares) return NDLIFE_OUT_OF_MEMORY;
    for (unsigned rank = 0; rank < session->comm.ranks; rank++) self->shares[rank] = FIRST_SHARE;
    return ndlife_search_parse(context, json, size, &self->own);
}

ndlife_status shared_search_open(struct session *session, const char *json, size_t size) {
    shared_search_close(session);
    return session_agree(session, open_own(session, json, size));
}

void shared_search_close(struct session *session) {
    struct shared_search *self = session->search;
    if (!self) return;
    ndlife_search_free(self->own);
    memory_free(session->context, self->text.bytes);
    memory_free(session->context, self->reports);
    memory_free(session->context, self->shares);
    memory_free(session->context, self);
    session->search = NULL;
}

static ndlife_status run_own(struct shared_search *self, uint64_t first, uint64_t count) {
    search_clear(self->own);
    self->text.size = 0;
    if (count) TRY(ndlife_search_run(self->own, first, first + count - 1));
    return ndlife_search_save_to(self->own, NULL, append, &self->text);
}

static ndlife_status merge_text(struct shared_search *self, size_t size) {
    ndlife_search *part;
    TRY(ndlife_search_parse(self->whole->context, self->text.bytes, size, &part));
    ndlife_status status = ndlife_search_merge(self->whole, part);
    ndlife_search_free(part);
    return status;
}

/* Every message is received even after a failure, so that no rank is left waiting. A signal waits too, or it would
 * lose the round. */
static ndlife_status gather(struct session *session) {
    struct shared_search *self = session->search;
    signals_hold();
    ndlife_status status = ndlife_search_merge(self->whole, self->own);
    for (unsigned rank = 1; rank < session->comm.ranks; rank++) {
        size_t size = comm_receive(rank, self->text.bytes, self->text.size);
        if (!status) status = merge_text(self, size);
    }
    signals_release();
    return status;
}

ndlife_status shared_search_run(struct session *session, uint64_t first, uint64_t count) {
    struct shared_search *self = session->search;
    double started = clock_seconds();
    ndlife_status status = run_own(self, first, count);
    struct round_report report = {count, self->text.size, clock_seconds() - started};
    comm_all_gather(&report, sizeof report, self->reports);
    for (unsigned rank = 1; !status && !session->comm.rank && rank < session->comm.ranks; rank++)
        status = resize(&self->text, MAX(self->text.size, self->reports[rank].bytes));
    TRY(session_agree(session, status));
    if (!session->comm.rank) return gather(session);
    comm_send(0, self->text.bytes, self->text.size);
    return NDLIFE_OK;
}
