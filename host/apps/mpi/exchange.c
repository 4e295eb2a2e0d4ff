/* Cells stream as strips, so a rank never holds more than one batch in transit. A rank that fails still sends and
 * receives to the end, so that no other waits for ever. */
#include "apps/mpi/exchange.h"

struct exchange {
    struct slab *slab;
    const struct layout *layout; /* each rank gets its slab of this plus the halo; if null, all get `box` */
    uint64_t halo;
    struct box box;
    unsigned partner;
    uint64_t bytes_sent;
    ndlife_status status;
};

static bool part_to_send(const struct exchange *exchange, unsigned from, unsigned to, struct box *box) {
    const struct layout *owners = exchange->slab->layout;
    struct box held = layout_slab(owners, from, 0);
    *box = exchange->layout ? layout_slab(exchange->layout, to, exchange->halo) : exchange->box;
    return box_narrow(box, owners->dims, &held);
}

static ndlife_status send_strips(void *user, const int64_t *strips, size_t count) {
    struct exchange *exchange = user;
    unsigned dims = exchange->slab->layout->dims;
    size_t most = BATCH_NUMBERS / (dims + 1);
    for (size_t first = 0; first < count; first += most)
        comm_send(exchange->partner, strips + first * (dims + 1), MIN(count - first, most) * strip_bytes(dims));
    exchange->bytes_sent += count * strip_bytes(dims);
    return NDLIFE_OK;
}

/* An empty message is the end. */
static void send_part(struct exchange *exchange) {
    struct box box;
    if (!part_to_send(exchange, exchange->slab->session->comm.rank, exchange->partner, &box)) return;
    if (!exchange->status)
        exchange->status = ndlife_world_visit_strips(exchange->slab->world, box.min, box.max, send_strips, exchange);
    comm_send(exchange->partner, NULL, 0);
}

static void receive_part(struct exchange *exchange) {
    struct box box;
    if (!part_to_send(exchange, exchange->partner, exchange->slab->session->comm.rank, &box)) return;
    int64_t strips[BATCH_NUMBERS];
    for (size_t bytes; (bytes = comm_receive(exchange->partner, strips, sizeof strips));)
        if (!exchange->status)
            exchange->status = ndlife_world_add_strips(exchange->slab->world, strips,
                                                       bytes / strip_bytes(exchange->slab->layout->dims));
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
