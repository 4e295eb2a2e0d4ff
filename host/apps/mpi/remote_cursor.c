#include "apps/mpi/remote_cursor.h"

#include "base/memory.h"

#include <string.h>

struct remote_cursor {
    struct remote_cursor *next;
    uint64_t id;
    unsigned dims;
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

static ndlife_status append_strips(void *user, const struct strips *strips) {
    struct cursor_message *message = user;
    memcpy(message->strips + message->count * (strips->dims + 1), strips->numbers,
           strips->count * strip_bytes(strips->dims));
    message->count += strips->count;
    return NDLIFE_OK;
}

/* A cell makes at most one strip, so it reads no more cells than there are strips free, until half are used. */
static ndlife_status read_strips(const struct remote_cursor *remote, struct cursor_message *message) {
    unsigned dims = remote->dims;
    size_t capacity = message_strips(dims), count = 1;
    for (message->count = 0; count && message->count < capacity / 2;) {
        int64_t cells[MESSAGE_NUMBERS];
        TRY(ndlife_cursor_next(remote->cursor, cells, capacity - message->count, &count));
        TRY(cells_to_strips(dims, cells, count, append_strips, message));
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
    size_t bytes = message->status ? sizeof message->failure : message->count * strip_bytes(remote->dims);
    comm_send(0, message, offsetof(struct cursor_message, strips) + bytes);
    if (!message->status && message->count) remote_cursor_fill(session, id, message);
    remote->is_filled = true;
}
