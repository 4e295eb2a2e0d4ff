/* Turns each call of the engine interface into commands. */
#include "apps/mpi/proxy.h"

#include "apps/mpi/merge.h"
#include "apps/mpi/rank_command.h"
#include "base/memory.h"
#include "engines/registry.h"
#include "rule/text.h"
#include "util/clock.h"

#include <string.h>

/* Strips on their way to one rank. */
struct outbox {
    size_t count;
    uint64_t load; /* about how many strips that rank has */
    int64_t strips[MESSAGE_NUMBERS];
};

struct proxy {
    struct session *session;
    struct slab *slab;            /* rank 0's */
    struct outbox *outboxes;      /* one a rank, while cells are being added */
    uint64_t load, balanced_load; /* of all ranks: now, and at the latest balancing */
    unsigned decay;               /* of the strips in the outboxes */
    unsigned messages_sent;
    bool is_counted, is_prepared;
    uint64_t horizon;
};

static struct proxy *proxy_of(struct engine *engine) {
    return engine->state;
}

static ndlife_status check_consistent(const struct proxy *self) {
    if (!self->slab->is_inconsistent) return NDLIFE_OK;
    return FAIL(self->session->front, NDLIFE_DEVICE_FAILURE,
                "the ranks stopped at different generations; an earlier checkpoint stands");
}

static ndlife_status command_slabs(struct proxy *self, enum rank_command_kind kind, size_t bytes) {
    TRY(check_consistent(self));
    self->session->command->slab = self->slab->id;
    return command_all(self->session, kind, bytes);
}

static const char *refusal(const struct rule *rule) {
    if (rule->dims > ENGINE_MAX_DIMS) return "it runs only 1 to 12 dimensions";
    return grid_is_plain(&rule->grid) ? NULL
                                      : "it runs no shifted or twisted grids, only tori and walls; use plain ndlife";
}

ndlife_status configure_ranks(struct session *session) {
    const ndlife_context *front = session->front;
    const struct engine_type *named = engine_called(front->engine_name);
    if (named && engine_implies_cells(named))
        return FAIL(session->front, NDLIFE_BAD_INPUT, "ndlife-mpi cannot share out the engine %s; use plain ndlife",
                    named->name);
    if (session->is_configured) return NDLIFE_OK;
    struct settings *settings = &session->command->settings;
    *settings = (struct settings){.shape = front->shape,
                                  .threads = front->threads_are_capped ? front->threads : 0,
                                  .memory = front->memory_is_capped ? front->device_memory_cap : 0,
                                  .profiling = front->profiling};
    memcpy(settings->engine, front->engine_name, sizeof settings->engine);
    memcpy(settings->device, front->device_name, sizeof settings->device);
    TRY(command_all(session, CONFIGURE, sizeof *settings));
    session->is_configured = true;
    return NDLIFE_OK;
}

static ndlife_status create_slabs(struct session *session, const struct rule *rule, uint64_t id) {
    TRY(configure_ranks(session));
    char *text = rule_notation(session->front, rule);
    if (!text) return NDLIFE_OUT_OF_MEMORY;
    struct rank_command *command = session->command;
    size_t bytes = strlen(text) + 1;
    memcpy(command->rule.text, text, MIN(bytes, RULE_BYTES));
    memory_free(session->front, text);
    if (bytes > RULE_BYTES) return FAIL(session->front, NDLIFE_BAD_INPUT, "the rule is too long for ndlife-mpi");
    command->slab = id;
    command->rule.dims = rule->dims;
    command->rule.range = rule->range;
    return command_all(session, CREATE, sizeof command->rule - RULE_BYTES + bytes);
}

static ndlife_status create(struct engine *engine) {
    struct proxy *self = proxy_of(engine);
    struct session *session = self->session = engine->context->proxy_data;
    uint64_t id = ++session->last_id;
    TRY(create_slabs(session, engine->rule, id));
    self->slab = slab_by_id(session, id);
    self->is_counted = true;
    engine->stride = layout_least_depth(engine->rule->dims, engine->rule->range);
    return NDLIFE_OK;
}

static void destroy(struct engine *engine) {
    struct proxy *self = proxy_of(engine);
    if (!self->slab) return;
    self->session->command->slab = self->slab->id;
    (void)command_all(self->session, DESTROY, 0);
    memory_free(engine->context, self->outboxes);
}

static void send_outbox(struct proxy *self, unsigned rank) {
    struct outbox *outbox = &self->outboxes[rank];
    struct rank_command *command = self->session->command;
    size_t bytes = outbox->count * strip_bytes(self->slab->layout->dims);
    command->slab = self->slab->id;
    command->count = outbox->count;
    command->other = self->decay + 1;
    memcpy(command->strips, outbox->strips, bytes);
    if (outbox->count) (void)command_one(self->session, rank, ADD, bytes);
    outbox->load += outbox->count;
    self->load += outbox->count;
    outbox->count = 0;
}

/* Brings the slabs and their populations up to date with what was added. */
static ndlife_status count_cells(struct proxy *self) {
    TRY(check_consistent(self));
    if (self->is_counted) return NDLIFE_OK;
    for (unsigned rank = 0; self->outboxes && rank < self->session->comm.ranks; rank++) send_outbox(self, rank);
    TRY(command_slabs(self, COUNT, 0));
    self->is_counted = true;
    return NDLIFE_OK;
}

static void note_change(struct proxy *self) {
    self->is_counted = self->is_prepared = false;
}

/* A file's extent is unknown until its end, and a sorted one would go to the last rank. So the edges move as it loads:
 * when one rank has a quarter more than its share, and the world has grown by a sixteenth. */
static ndlife_status deliver(struct proxy *self, unsigned rank) {
    enum { MESSAGES_PER_CHECK = 256, FEW_STRIPS = 1 << 16 };
    unsigned ranks = self->session->comm.ranks;
    send_outbox(self, rank);
    if (++self->messages_sent % MESSAGES_PER_CHECK == 0) TRY(command_slabs(self, CHECK, 0));
    if (self->load < MAX(self->balanced_load + self->balanced_load / 16, FEW_STRIPS) ||
        self->outboxes[rank].load < self->load / ranks / 4 * 5)
        return NDLIFE_OK;
    TRY(count_cells(self));
    TRY(command_slabs(self, BALANCE, 0));
    note_change(self);
    for (unsigned other = 0; other < ranks; other++) self->outboxes[other].load = self->load / ranks;
    self->balanced_load = self->load;
    return NDLIFE_OK;
}

/* A strip that crosses the edges of slabs is split at them. */
static ndlife_status add_strip(struct proxy *self, const int64_t *strip, unsigned dims) {
    const struct layout *layout = self->slab->layout;
    int64_t rest[ENGINE_MAX_DIMS + 1];
    memcpy(rest, strip, (dims + 1) * sizeof *rest);
    for (;;) {
        unsigned rank = layout_owner(layout, rest);
        struct outbox *outbox = &self->outboxes[rank];
        uint64_t owned = layout_owned_mask(layout, rank, rest), others = strip_mask(rest, dims) ^ owned;
        int64_t *part = memcpy(outbox->strips + outbox->count++ * (dims + 1), rest, dims * sizeof *rest);
        part[dims] = (int64_t)owned;
        if (outbox->count == message_strips(dims)) TRY(deliver(self, rank));
        if (!others) return NDLIFE_OK;
        rest[0] += __builtin_ctzll(others);
        rest[dims] = (int64_t)(others >> __builtin_ctzll(others));
    }
}

/* A message holds strips of one state. */
static ndlife_status change_decay(struct proxy *self, unsigned decay) {
    for (unsigned ranks = self->session->comm.ranks, rank = 0; rank < ranks; rank++)
        if (self->outboxes[rank].count) TRY(deliver(self, rank));
    self->decay = decay;
    return NDLIFE_OK;
}

static ndlife_status add(struct engine *engine, const struct strips *strips) {
    struct proxy *self = proxy_of(engine);
    note_change(self);
    if (!self->outboxes)
        self->outboxes = memory_new(engine->context, self->session->comm.ranks, sizeof *self->outboxes);
    if (!self->outboxes) return NDLIFE_OUT_OF_MEMORY;
    if (strips->decay != self->decay) TRY(change_decay(self, strips->decay));
    FOR_EACH_STRIP (strip, strips) TRY(add_strip(self, strip, strips->dims));
    return NDLIFE_OK;
}

static ndlife_status add_soup(struct engine *engine, const struct soup *soup) {
    struct proxy *self = proxy_of(engine);
    TRY(count_cells(self));
    note_change(self);
    self->session->command->soup = *soup;
    return command_slabs(self, ADD_SOUP, sizeof *soup);
}

static ndlife_status clear(struct engine *engine, const struct box *box) {
    struct proxy *self = proxy_of(engine);
    TRY(count_cells(self));
    note_change(self);
    self->session->command->box = *box;
    return command_slabs(self, CLEAR, sizeof *box);
}

static ndlife_status copy(struct engine *engine, struct engine *empty) {
    struct proxy *self = proxy_of(engine);
    note_change(proxy_of(empty));
    self->session->command->other = proxy_of(empty)->slab->id;
    return command_slabs(self, COPY, 0);
}

/* Each step command carries the latest horizon, so only the first horizon needs a command of its own. */
static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct proxy *self = proxy_of(engine);
    TRY(count_cells(self));
    memory_free(engine->context, self->outboxes);
    self->outboxes = NULL;
    self->load = self->balanced_load = 0;
    bool is_first = horizon && !self->horizon;
    if (horizon) self->horizon = horizon;
    if (self->is_prepared && !is_first) return NDLIFE_OK;
    self->session->command->horizon = horizon;
    TRY(command_slabs(self, PREPARE, 0));
    self->is_prepared = true;
    /* So that --profile shows the kernels of rank 0's slab. */
    if (engine->context->profiling) engine->context->device = self->session->context->device;
    return NDLIFE_OK;
}

/* The world's slices start at one generation and only double, but each costs an exchange. So they take whole rounds at
 * once, if those are quick. */
static unsigned stride_for(const struct layout *layout, double seconds_a_generation) {
    const double longest_seconds = 0.1;
    unsigned stride = layout_least_depth(layout->dims, layout->range);
    while (stride < layout->depth && 2 * stride * seconds_a_generation <= longest_seconds) stride *= 2;
    return stride;
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct proxy *self = proxy_of(engine);
    uint64_t age = self->slab->age;
    self->session->command->count = generations;
    self->session->command->horizon = MAX(self->horizon, generations);
    double start = clock_seconds();
    ndlife_status status = command_slabs(self, STEP, 0);
    *done = self->slab->age - age;
    engine->stride = stride_for(self->slab->layout, (clock_seconds() - start) / (double)MAX(*done, 1));
    return status;
}

static ndlife_status query(struct engine *engine, enum query query, const struct box *box,
                           struct query_result *result) {
    struct proxy *self = proxy_of(engine);
    struct rank_command *command = self->session->command;
    command->count = query;
    command->box = *box;
    TRY(command_slabs(self, QUERY, sizeof *box));
    *result = command->result;
    return NDLIFE_OK;
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    struct query_result result = {.sum = proxy_of(engine)->slab->population};
    if (!box_covers(box, engine->rule->dims, &whole_lattice)) TRY(query(engine, QUERY_COUNT, box, &result));
    *cells = (struct big){{result.sum}};
    return check_consistent(proxy_of(engine));
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    struct query_result result;
    TRY(query(engine, QUERY_BOUNDS, box, &result));
    *found = result.bounds;
    return NDLIFE_OK;
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    struct query_result result;
    TRY(query(engine, QUERY_DIGEST, box, &result));
    *sum = result.sum;
    return NDLIFE_OK;
}

static ndlife_status density(struct engine *engine, const struct density_grid *grid, uint64_t *counts) {
    struct proxy *self = proxy_of(engine);
    struct rank_command *command = self->session->command;
    command->density.grid = *grid;
    command->density.counts = counts;
    return command_slabs(self, DENSITY, sizeof command->density.grid);
}

static ndlife_status count_states(struct engine *engine, const struct box *box, uint64_t *counts) {
    struct proxy *self = proxy_of(engine);
    struct rank_command *command = self->session->command;
    command->density.grid.box = *box;
    command->density.counts = counts;
    return command_slabs(self, COUNT_STATES, sizeof command->density.grid);
}

static const struct engine_location *location(const struct engine *engine) {
    const struct proxy *self = engine->state;
    return &self->slab->location;
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    TRY(check_consistent(proxy_of(engine)));
    return merge_open(proxy_of(engine)->slab, box, cursor);
}

const struct engine_type mpi_engine = {.name = "ndlife-mpi",
                                       .kind = ENGINE_PROXY,
                                       .most_dims = ENGINE_MAX_DIMS,
                                       .refusal = refusal,
                                       .state_bytes = sizeof(struct proxy),
                                       .create = create,
                                       .destroy = destroy,
                                       .add = add,
                                       .clear = clear,
                                       .prepare = prepare,
                                       .step = step,
                                       .count = count,
                                       .bounds = bounds,
                                       .digest = digest,
                                       .read = read_box,
                                       .add_soup = add_soup,
                                       .density = density,
                                       .count_states = count_states,
                                       .copy = copy,
                                       .location = location};
