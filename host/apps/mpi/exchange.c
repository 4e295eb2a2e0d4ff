/* Cells stream as strips, so a rank never holds more than one batch in transit. A rank that fails still sends and
 * receives to the end, so that no other waits for ever. */
#include "apps/mpi/exchange.h"

#include "world/world.h"

#include <string.h>

struct exchange {
    struct slab *slab;
    const struct layout *layout; /* each rank gets its slab of this plus the halo; if null, all get `box` */
    uint64_t halo;
    struct box box;
    unsigned partner;
    uint64_t bytes_sent;
    ndlife_status status;
};

/* On a torus a halo that passes one end of the axis goes on at the other, so it may be two boxes. */
static unsigned wanted_boxes(const struct exchange *exchange, unsigned rank, struct box boxes[2]) {
    const struct layout *layout = exchange->layout;
    const struct grid *grid = &exchange->slab->world->rule.grid;
    boxes[0] = layout ? layout_slab(layout, rank, exchange->halo) : exchange->box;
    if (!layout || grid->topology != TORUS || !grid->sides[layout->axis]) return 1;
    return layout_slab_on_ring(layout, rank, exchange->halo, grid->sides[layout->axis], boxes);
}

static unsigned parts_to_send(const struct exchange *exchange, unsigned from, unsigned to, struct box parts[2]) {
    const struct layout *owners = exchange->slab->layout;
    struct box held = layout_slab(owners, from, 0), wanted[2];
    unsigned count = 0;
    for (unsigned i = 0, boxes = wanted_boxes(exchange, to, wanted); i < boxes; i++)
        if (box_narrow(&wanted[i], owners->dims, &held)) parts[count++] = wanted[i];
    return count;
}

/* A message is some strips, and then their state. */
static ndlife_status send_strips(void *user, unsigned state, const int64_t *strips, size_t count) {
    struct exchange *exchange = user;
    unsigned dims = exchange->slab->layout->dims;
    size_t most = BATCH_NUMBERS / (dims + 1);
    for (size_t first = 0; first < count; first += most) {
        int64_t message[BATCH_NUMBERS + 1];
        size_t numbers = MIN(count - first, most) * (dims + 1);
        memcpy(message, strips + first * (dims + 1), numbers * sizeof *strips);
        message[numbers] = state;
        comm_send(exchange->partner, message, (numbers + 1) * sizeof *message);
    }
    exchange->bytes_sent += count * strip_bytes(dims);
    return NDLIFE_OK;
}

static ndlife_status visit_part(const struct exchange *exchange, ndlife_state_strip_fn *visit, void *user) {
    struct box parts[2];
    unsigned count = parts_to_send(exchange, exchange->slab->session->comm.rank, exchange->partner, parts);
    for (unsigned i = 0; i < count; i++)
        TRY(ndlife_world_visit_state_strips(exchange->slab->world, parts[i].min, parts[i].max, visit, user));
    return NDLIFE_OK;
}

ndlife_status slab_visit_halo(struct slab *slab, unsigned rank, uint64_t halo, ndlife_state_strip_fn *visit,
                              void *user) {
    return visit_part(&(struct exchange){.slab = slab, .layout = slab->layout, .halo = halo, .partner = rank}, visit,
                      user);
}

/* An empty message is the end. */
static void send_part(struct exchange *exchange) {
    struct box parts[2];
    if (!parts_to_send(exchange, exchange->slab->session->comm.rank, exchange->partner, parts)) return;
    if (!exchange->status) exchange->status = visit_part(exchange, send_strips, exchange);
    comm_send(exchange->partner, NULL, 0);
}

static void receive_part(struct exchange *exchange) {
    struct box parts[2];
    if (!parts_to_send(exchange, exchange->partner, exchange->slab->session->comm.rank, parts)) return;
    int64_t message[BATCH_NUMBERS + 1];
    for (size_t bytes; (bytes = comm_receive(exchange->partner, message, sizeof message));)
        if (!exchange->status)
            exchange->status =
                ndlife_world_add_state_strips(exchange->slab->world, (unsigned)message[bytes / sizeof *message - 1],
                                              message, bytes / strip_bytes(exchange->slab->layout->dims));
}

static void exchange_with(struct exchange *exchange, unsigned distance, bool upwards) {
    const struct comm *comm = &exchange->slab->session->comm;
    if (upwards ? comm->rank + distance >= comm->ranks : comm->rank < distance) return;
    exchange->partner = upwards ? comm->rank + distance : comm->rank - distance;
    (upwards ? send_part : receive_part)(exchange);
    (upwards ? receive_part : send_part)(exchange);
}

/* The pairs at each distance exchange in two phases, in each of which no rank has two partners. */
static void exchange_all(struct exchange *exchange) {
    const struct comm *comm = &exchange->slab->session->comm;
    for (unsigned distance = 1; distance < comm->ranks; distance++) {
        bool upwards_first = comm->rank / distance % 2 == 0;
        exchange_with(exchange, distance, upwards_first);
        exchange_with(exchange, distance, !upwards_first);
    }
}

ndlife_status slab_fetch(struct slab *slab, const struct layout *layout, uint64_t halo, uint64_t *bytes_sent) {
    struct exchange exchange = {.slab = slab, .layout = layout, .halo = halo};
    exchange_all(&exchange);
    *bytes_sent += exchange.bytes_sent;
    return exchange.status;
}

ndlife_status slab_fetch_faces(struct slab *slab, uint64_t *bytes_sent) {
    struct exchange exchange = {.slab = slab};
    for (unsigned face = 0; face < 2 * slab->layout->dims; face++) {
        exchange.box = whole_lattice;
        if (face % 2)
            exchange.box.min[face / 2] = INT64_MAX - (slab->layout->range - 1);
        else
            exchange.box.max[face / 2] = INT64_MIN + (slab->layout->range - 1);
        exchange_all(&exchange);
    }
    *bytes_sent += exchange.bytes_sent;
    return exchange.status;
}
