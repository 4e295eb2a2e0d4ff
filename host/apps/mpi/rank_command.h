/* The commands that rank 0 sends to the ranks. It executes each one too. */
#ifndef NDLIFE_APPS_MPI_RANK_COMMAND_H
#define NDLIFE_APPS_MPI_RANK_COMMAND_H

#include "apps/mpi/slab.h"

/* The longest rule: twice what a command line takes. */
enum { RULE_BYTES = 256 << 10 };

/* The program's options, as they apply to the slabs' context. */
struct settings {
    char engine[sizeof((ndlife_context *)0)->engine_name], device[sizeof((ndlife_context *)0)->device_name];
    enum kernel_shape shape;
    unsigned threads; /* these two are 0 unless they were asked for */
    uint64_t memory;
    bool profiling;
};

struct rank_command {
    enum rank_command_kind {
        CONFIGURE,
        CREATE,
        COPY,
        DESTROY,
        ADD, /* to one rank, which reports a failure at the next CHECK or COUNT */
        ADD_SOUP,
        CLEAR,
        CHECK,
        COUNT,
        BALANCE,
        PREPARE,
        STEP,
        QUERY, /* `count` says which */
        DENSITY,
        COUNT_STATES, /* in the box of `density` */
        OPEN,
        FETCH, /* to one rank, which replies with a cursor_message */
        CLOSE,
        SEARCH,      /* each rank gets seeds of its own: `count` of them, from `other` */
        OPEN_SEARCH, /* `count` is the size of its JSON */
        QUIT,
    } kind;
    uint64_t slab, other; /* ids; `other` is that of a cursor, or of a copy, or for ADD the state */
    uint64_t count, horizon;
    /* Only as much of this is sent as is used. */
    union {
        struct settings settings;
        struct {
            unsigned dims, range;
            char text[RULE_BYTES];
        } rule;
        char search[RULE_BYTES];
        int64_t strips[MESSAGE_NUMBERS];
        struct {
            struct density_grid grid;
            uint64_t *counts; /* on rank 0 only */
        } density;
        struct soup soup;
        struct box box;
        struct query_result result;
    };
};

/* Sends session->command, with so many bytes of its union, and executes it if rank 0 is among the receivers. */
ndlife_status command_all(struct session *session, enum rank_command_kind kind, size_t bytes);
ndlife_status command_one(struct session *session, unsigned rank, enum rank_command_kind kind, size_t bytes);
/* On the other ranks: executes commands until QUIT. */
void serve_commands(struct session *session);

#endif
