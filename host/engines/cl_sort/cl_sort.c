/* The cl-sort engine: moves the cells between the host's key set and the device, and steps them there. */
#include "base/memory.h"
#include "engines/cl_sort/generation.h"

/* The cells are on the host, on the device, or both. set.count always counts them. */
struct cl_sort {
    struct device *device;
    struct key_set set;
    struct live_array live, next;
    struct pipeline pipeline;
    uint64_t horizon; /* generations that the caller still means to step */
};

static bool is_on_host(const struct cl_sort *self) {
    return self->set.keys || !self->set.count;
}

static void release_all_but_cells(struct cl_sort *self) {
    pipeline_release(&self->pipeline);
    live_array_release(&self->next);
}

static void drop_host_keys(struct cl_sort *self) {
    memory_free(self->set.context, self->set.keys);
    self->set.keys = NULL;
}

static ndlife_status download(struct cl_sort *self) {
    if (is_on_host(self)) return NDLIFE_OK;
    ndlife_context *context = self->set.context;
    bool is_tight = memory_available(context) / 2 < self->set.count * self->set.key_bytes;
    if (is_tight && self->device->shares_host_memory) release_all_but_cells(self);
    self->set.keys = memory_new(context, self->set.count, self->set.key_bytes);
    if (!self->set.keys) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = live_array_download(&self->live, self->set.keys);
    if (status) drop_host_keys(self);
    if (!status && is_tight) live_array_release(&self->live);
    return status;
}

/* Comes before the host changes the keys. */
static ndlife_status leave_device(struct cl_sort *self) {
    release_all_but_cells(self);
    TRY(download(self));
    live_array_release(&self->live);
    return NDLIFE_OK;
}

static ndlife_status repack(struct cl_sort *self) {
    TRY(leave_device(self));
    return key_set_pack(&self->set, self->horizon);
}

static ndlife_status upload(struct cl_sort *self) {
    if (self->live.count) return NDLIFE_OK;
    release_all_but_cells(self);
    live_array_release(&self->live);
    self->live = self->next = (struct live_array){.device = self->device, .key_bytes = self->set.key_bytes};
    ndlife_status status = live_array_upload(&self->live, self->set.keys, self->set.count);
    if (status) live_array_release(&self->live);
    return status;
}

/* Readies the device for a generation. */
static ndlife_status enter_device(struct cl_sort *self) {
    if (!self->set.generations_left) TRY(repack(self));
    TRY(upload(self));
    if (self->pipeline.device) return NDLIFE_OK;
    ndlife_status status = pipeline_create(self->device, &self->set, &self->pipeline);
    if (!status) status = pipeline_fit(&self->pipeline, self->set.count);
    if (status) pipeline_release(&self->pipeline);
    return status;
}

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct cl_sort *self = engine->state;
    if (horizon) self->horizon = horizon;
    if (self->set.added.population) TRY(repack(self));
    return horizon && self->set.count ? enter_device(self) : NDLIFE_OK;
}

static ndlife_status advance(struct cl_sort *self) {
    TRY(enter_device(self));
    drop_host_keys(self);
    TRY(cl_sort_generation(&self->pipeline, &self->live, &self->next));
    struct live_array old = self->live;
    self->live = self->next;
    self->next = old;
    self->set.count = self->live.count;
    self->set.generations_left--;
    self->horizon--;
    return NDLIFE_OK;
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct cl_sort *self = engine->state;
    self->horizon = MAX(self->horizon, generations);
    for (*done = 0; *done < generations && self->set.count; ++*done) {
        ndlife_status status = advance(self);
        if (!status) continue;
        release_all_but_cells(self);
        return status;
    }
    *done = generations;
    return device_finish(self->device);
}

static ndlife_status add(struct engine *engine, const struct strips *strips) {
    struct cl_sort *self = engine->state;
    return strip_log_add(&self->set.added, strips);
}

static ndlife_status clear(struct engine *engine, const struct box *box) {
    struct cl_sort *self = engine->state;
    TRY(leave_device(self));
    return key_set_clear(&self->set, box);
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    struct cl_sort *self = engine->state;
    if (!box_covers(box, engine->rule->dims, &whole_lattice)) TRY(download(self));
    return key_set_count(&self->set, box, cells);
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    struct cl_sort *self = engine->state;
    TRY(download(self));
    return key_set_bounds(&self->set, box, found);
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    struct cl_sort *self = engine->state;
    TRY(download(self));
    return key_set_digest(&self->set, box, sum);
}

static ndlife_status read_cells(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    struct cl_sort *self = engine->state;
    TRY(download(self));
    return key_set_read(&self->set, box, cursor);
}

/* Beyond a short range, cpu-hash's counting by runs outweighs a GPU's speed. */
static struct cost estimate(const struct job *job, double blocks) {
    enum { LONGEST_SORTED_RANGE = 8 };
    struct cost native = key_set_cost(job, blocks), cost = cost_on_device(job, native);
    if (job->rule->range > LONGEST_SORTED_RANGE) cost.generation_seconds += native.generation_seconds;
    return cost;
}

static ndlife_status create(struct engine *engine) {
    struct cl_sort *self = engine->state;
    self->set = key_set_empty(engine->context, engine->rule);
    return device_open(engine->context, &self->device);
}

static void destroy(struct engine *engine) {
    struct cl_sort *self = engine->state;
    release_all_but_cells(self);
    live_array_release(&self->live);
    key_set_free(&self->set);
}

const struct engine_type cl_sort_engine = {
    .name = "cl-sort",
    .kind = ENGINE_OPENCL,
    .most_dims = ENGINE_MAX_DIMS,
    .refusal = key_set_refusal,
    .estimate = estimate,
    .state_bytes = sizeof(struct cl_sort),
    .create = create,
    .destroy = destroy,
    .add = add,
    .clear = clear,
    .prepare = prepare,
    .step = step,
    .count = count,
    .bounds = bounds,
    .digest = digest,
    .read = read_cells,
};
