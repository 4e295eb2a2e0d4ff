#include "apps/mpi/remote_cursor.h"

#include "base/memory.h"

#include <string.h>

struct remote_cursor {
    struct remote_cursor *next;
    uint64_t id;
    unsigned dims;
    size_t width;
    ndlife_cursor *cursor;
    bool is_filled;
    struct cursor_message message;
};

static struct remote_cursor **entry_of(struct session *session, uint64_t id) {
    struct remote_cursor **entry = &session->remote_cursors;
    while (*entry && (*entry)->id != id) entry = &(*entry)->next;
    return entry;
}

/* It must be open. */
static struct remote_cursor *cursor_by_id(const struct session *session, uint64_t id) {
    struct remote_cursor *remote = session->remote_cursors;
    while (remote->id != id) remote = remote->next;
    return remote;
}

void remote_cursor_close(struct session *session, uint64_t id) {
    struct remote_cursor **entry = entry_of(session, id), *remote = *entry;
    if (!remote) return;
    *entry = remote->next;
    ndlife_cursor_free(remote->cursor);
    memory_free(session->context, remote);
}

static ndlife_status open_own(struct slab *slab, uint64_t id, const struct box *box) {
    struct remote_cursor *remote = *entry_of(slab->session, id) = memory_new(slab->session->context, 1, sizeof *remote);
    if (!remote) return NDLIFE_OUT_OF_MEMORY;
    remote->id = id;
    remote->dims = slab->layout->dims;
    remote->width = cursor_strip_width(slab);
    return ndlife_world_read(slab->world, box->min, box->max, &remote->cursor);
}

/* It may exceed the memory cap, so that a world that has run out of memory can still be saved. */
ndlife_status remote_cursor_open(struct slab *slab, uint64_t id, const struct box *box) {
    struct session *session = slab->session;
    size_t cap = session->context->memory_cap;
    session_lift_cap(session);
    ndlife_status status = session_agree(session, open_own(slab, id, box));
    session->context->memory_cap = cap;
    if (status) remote_cursor_close(session, id);
    return status;
}

struct filling {
    struct cursor_message *message;
    size_t width;
    uint8_t state;
};

static ndlife_status append_strips(void *user, const struct strips *strips) {
    const struct filling *filling = user;
    FOR_EACH_STRIP (strip, strips) {
        int64_t *out = filling->message->strips + filling->message->count++ * filling->width;
        out[filling->width - 1] = filling->state; /* unless the mask goes there */
        memcpy(out, strip, strip_bytes(strips->dims));
    }
    return NDLIFE_OK;
}

/* A cell makes at most one strip, so it reads no more cells than there are strips free, until half are used. A change
 * of state ends a strip. */
static ndlife_status read_strips(const struct remote_cursor *remote, struct cursor_message *message) {
    size_t capacity = MESSAGE_NUMBERS / remote->width, count = 1;
    for (message->count = 0; count && message->count < capacity / 2;) {
        int64_t cells[MESSAGE_NUMBERS];
        uint8_t states[MESSAGE_NUMBERS];
        TRY(ndlife_cursor_next_states(remote->cursor, cells, states, capacity - message->count, &count));
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && states[end] == states[first]) end++;
            TRY(cells_to_strips(remote->dims, cells + first * remote->dims, end - first, append_strips,
                                &(struct filling){message, remote->width, states[first]}));
        }
    }
    return NDLIFE_OK;
}

void remote_cursor_fill(struct session *session, uint64_t id, struct cursor_message *message) {
    message->status = read_strips(cursor_by_id(session, id), message);
    if (message->status) message->failure = session_note_failure(session, message->status);
}

/* The next message is made while rank 0 writes this one. */
void remote_cursor_send(struct session *session, uint64_t id) {
    struct remote_cursor *remote = cursor_by_id(session, id);
    struct cursor_message *message = &remote->message;
    if (!remote->is_filled) remote_cursor_fill(session, id, message);
    size_t bytes = message->status ? sizeof message->failure : message->count * remote->width * sizeof *message->strips;
    comm_send(0, message, offsetof(struct cursor_message, strips) + bytes);
    if (!message->status && message->count) remote_cursor_fill(session, id, message);
    remote->is_filled = true;
}
