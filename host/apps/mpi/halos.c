/* A message is a series of batches: a state, a count, and that many strips. */
#include "apps/mpi/halos.h"

#include "apps/mpi/exchange.h"
#include "base/memory.h"
#include "util/clock.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { HEADER_NUMBERS = 2, SPARE_MEMORY_FACTOR = 8 };

static ndlife_status resize_message(ndlife_context *context, struct comm_message *message, size_t capacity) {
    if (capacity > MIN(memory_available(context) / SPARE_MEMORY_FACTOR, INT_MAX)) return NDLIFE_OUT_OF_MEMORY;
    void *data = memory_resize(context, message->data, capacity, 1);
    if (data) message->data = data;
    return data ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

struct packer {
    const struct slab *slab;
    struct comm_message *message;
    size_t capacity;
};

static ndlife_status pack_strips(void *user, unsigned state, const int64_t *strips, size_t count) {
    struct packer *self = user;
    int64_t header[HEADER_NUMBERS] = {state, (int64_t)count};
    size_t bytes = count * strip_bytes(self->slab->layout->dims), end = self->message->bytes + sizeof header + bytes;
    if (end > self->capacity)
        TRY(resize_message(self->slab->session->context, self->message, self->capacity = 2 * end));
    char *at = (char *)self->message->data + self->message->bytes;
    memcpy(mempcpy(at, header, sizeof header), strips, bytes);
    self->message->bytes = end;
    return NDLIFE_OK;
}

static ndlife_status pack(struct halos *halos, uint64_t width) {
    struct slab *slab = halos->slab;
    double start = clock_seconds();
    for (unsigned rank = 0; rank < slab->layout->ranks; rank++) {
        if (rank == slab->session->comm.rank) continue;
        TRY(slab_visit_halo(slab, rank, width, pack_strips, &(struct packer){slab, &halos->out[rank], 0}));
        halos->sizes[rank] = halos->out[rank].bytes;
    }
    halos->packing_seconds = clock_seconds() - start;
    return NDLIFE_OK;
}

static ndlife_status make_inbox(struct halos *halos) {
    for (unsigned rank = 0; rank < halos->slab->layout->ranks; rank++) {
        halos->in[rank].bytes = halos->sizes[rank];
        if (halos->sizes[rank])
            TRY(resize_message(halos->slab->session->context, &halos->in[rank], halos->sizes[rank]));
    }
    return NDLIFE_OK;
}

bool halos_start(struct slab *slab, uint64_t width, struct halos *halos) {
    struct session *session = slab->session;
    unsigned ranks = session->comm.ranks;
    *halos = (struct halos){.slab = slab,
                            .out = memory_new(session->context, ranks, sizeof *halos->out),
                            .in = memory_new(session->context, ranks, sizeof *halos->in),
                            .sizes = memory_new(session->context, ranks, sizeof *halos->sizes),
                            .transfer = comm_transfer_new(session->context, ranks)};
    bool has_tables = halos->out && halos->in && halos->sizes && halos->transfer;
    if (session_agree(session, has_tables ? pack(halos, width) : NDLIFE_OUT_OF_MEMORY) || !has_tables) return false;
    comm_all_to_all(halos->sizes);
    if (session_agree(session, make_inbox(halos))) return false;
    comm_transfer_start(halos->transfer, halos->out, halos->in);
    for (unsigned rank = 0; rank < ranks; rank++) session->profile.halo_bytes += halos->out[rank].bytes;
    return true;
}

ndlife_status halos_add(struct halos *halos, ndlife_world *world) {
    const struct layout *layout = halos->slab->layout;
    comm_transfer_wait(halos->transfer, INFINITY);
    for (unsigned rank = 0; rank < layout->ranks; rank++) {
        const int64_t *numbers = halos->in[rank].data;
        for (size_t at = 0; at < halos->in[rank].bytes / sizeof *numbers;) {
            size_t count = (size_t)numbers[at + 1];
            TRY(ndlife_world_add_state_strips(world, (unsigned)numbers[at], numbers + at + HEADER_NUMBERS, count));
            at += HEADER_NUMBERS + count * (layout->dims + 1);
        }
    }
    return NDLIFE_OK;
}

void halos_free(struct halos *halos) {
    ndlife_context *context = halos->slab->session->context;
    for (unsigned rank = 0; halos->out && halos->in && rank < halos->slab->layout->ranks; rank++) {
        memory_free(context, halos->out[rank].data);
        memory_free(context, halos->in[rank].data);
    }
    memory_free(context, halos->out);
    memory_free(context, halos->in);
    memory_free(context, halos->sizes);
    memory_free(context, halos->transfer);
}
