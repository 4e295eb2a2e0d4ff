/* What rank 0 asks of the ranks. It carries out each order too, as one of them. */
#ifndef NDLIFE_APPS_MPI_ORDERS_H
#define NDLIFE_APPS_MPI_ORDERS_H

#include "apps/mpi/slab.h"

/* Numbers in a message of cells; and the longest rule, twice what a command line takes. */
enum { PARCEL_NUMBERS = 8192, RULE_BYTES = 256 << 10 };

/* The options of the front context that are for the slabs. */
struct settings {
    char engine[sizeof((ndlife_context *)0)->engine_name], device[sizeof((ndlife_context *)0)->device_name];
    enum kernel_shape shape;
    unsigned threads; /* these two are 0 unless they were asked for */
    uint64_t memory;
    bool profiling;
};

struct order {
    enum order_kind {
        CONFIGURE,
        CREATE,
        COPY,
        DESTROY,
        ADD, /* to one rank, which tells of a failure at the next CHECK or COUNT */
        ADD_SOUP,
        CLEAR,
        CHECK,
        COUNT,
        BALANCE,
        PREPARE,
        STEP,
        QUERY, /* `count` says which */
        OPEN,
        FETCH, /* to one rank, which answers with a parcel */
        CLOSE,
        DISMISS,
    } kind;
    uint64_t slab, other; /* names: the other is that of a cursor, or of a copy */
    uint64_t count, horizon;
    /* Only as much of this is sent as is used. */
    union {
        struct settings settings;
        struct {
            unsigned dims, range;
            char text[RULE_BYTES];
        } rule;
        int64_t cells[PARCEL_NUMBERS];
        struct soup soup;
        struct box box;
        struct answer answer;
    };
};

/* Sends team->order, with so many bytes of its union, and carries it out if rank 0 is among those that it goes to. */
ndlife_status order_all(struct team *team, enum order_kind kind, size_t bytes);
ndlife_status order_one(struct team *team, unsigned rank, enum order_kind kind, size_t bytes);
/* On the other ranks: carries out orders up to DISMISS. */
void orders_serve(struct team *team);

#endif
