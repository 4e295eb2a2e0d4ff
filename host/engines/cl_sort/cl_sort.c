/* The cl-sort engine. Cells are added and laid out on the host, and from the first step on they stay on the device. */
#include "base/memory.h"
#include "engines/cl_sort/device_plan.h"
#include "engines/cl_sort/generation.h"
#include "engines/cl_sort/query.h"
#include "engines/cl_sort/repack.h"
#include "engines/cl_sort/soup.h"
#include "engines/grid/operations.h"

/* The cells are on the host, on the device, or both. set.count always counts them. */
struct cl_sort {
    struct key_set set; /* first, for key_engine_copy */
    struct device *device;
    struct live_array live, next; /* these hold the dying cells too */
    struct pipeline pipeline;
    struct buffer tables; /* of the layout, once a query has needed them */
    uint64_t horizon;     /* generations that the caller still means to step */
    bool has_soup;        /* that waits for `prepare`, since its layout depends on the horizon */
    struct soup soup;
};

static bool is_on_host(const struct cl_sort *self) {
    return self->set.keys || !self->set.count;
}

static void release_all_but_cells(struct cl_sort *self) {
    pipeline_release(&self->pipeline);
    buffer_release(self->device, &self->tables);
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
    return status;
}

/* Call it before the host changes the keys. */
static ndlife_status leave_device(struct cl_sort *self) {
    release_all_but_cells(self);
    TRY(download(self));
    live_array_release(&self->live);
    return NDLIFE_OK;
}

static void remove_all_cells(struct cl_sort *self) {
    release_all_but_cells(self);
    live_array_release(&self->live);
    key_set_free(&self->set);
    self->has_soup = false;
}

static struct device_keys keys_on_device(struct cl_sort *self) {
    return (struct device_keys){&self->live, self->set.layout, &self->tables};
}

static void swap_arrays(struct cl_sort *self) {
    struct live_array old = self->live;
    self->live = self->next;
    self->next = old;
}

static ndlife_status repack_on_host(struct cl_sort *self) {
    TRY(leave_device(self));
    return key_set_pack(&self->set, self->horizon);
}

/* It falls to the host if the device declines or lacks the memory. */
static ndlife_status repack(struct cl_sort *self) {
    if (!self->live.count) return repack_on_host(self);
    struct key_layout *layout;
    live_array_release(&self->next);
    ndlife_status status =
        device_keys_repack(keys_on_device(self), self->set.rule, self->horizon, &layout, &self->next);
    if (layout) swap_arrays(self);
    live_array_release(&self->next);
    self->next.key_bytes = self->live.key_bytes;
    if (!layout) return status && status != NDLIFE_OUT_OF_MEMORY ? status : repack_on_host(self);

    buffer_release(self->device, &self->tables);
    drop_host_keys(self);
    key_set_adopt_layout(&self->set, layout);
    bool keeps_pipeline = self->pipeline.key_bytes == layout->key_bytes;
    if (keeps_pipeline) status = pipeline_adopt_layout(&self->pipeline, &self->set);
    if (status || !keeps_pipeline) pipeline_release(&self->pipeline);
    return status;
}

/* Leaves the device with two empty arrays for the set's layout. */
static void reset_arrays(struct cl_sort *self) {
    release_all_but_cells(self);
    live_array_release(&self->live);
    self->live = self->next = (struct live_array){.device = self->device, .key_bytes = self->set.key_bytes};
}

static ndlife_status upload(struct cl_sort *self) {
    if (self->live.count) return NDLIFE_OK;
    reset_arrays(self);
    ndlife_status status = live_array_upload(&self->live, self->set.keys, self->set.count);
    if (status) live_array_release(&self->live);
    return status;
}

/* Readies the device for a generation. */
static ndlife_status enter_device(struct cl_sort *self) {
    if (!self->set.generations_left) TRY(repack(self));
    TRY(upload(self));
    if (!self->pipeline.device) {
        ndlife_status status = pipeline_create(self->device, &self->set, &self->pipeline);
        if (!status) status = device_plan_warm_up(&self->pipeline);
        if (status) pipeline_release(&self->pipeline);
        TRY(status);
    }
    drop_host_keys(self);
    return NDLIFE_OK;
}

static ndlife_status add(struct engine *engine, const struct strips *strips) {
    struct cl_sort *self = engine->state;
    return strip_log_add(&self->set.added, strips);
}

static ndlife_status add_soup(struct engine *engine, const struct soup *soup) {
    struct cl_sort *self = engine->state;
    if (self->has_soup || self->set.count) return soup_visit(engine->context, soup, engine_add, engine);
    self->soup = *soup;
    self->has_soup = true;
    return NDLIFE_OK;
}

static ndlife_status make_soup_on_host(struct cl_sort *self) {
    if (self->has_soup) TRY(soup_visit(self->set.context, &self->soup, strip_log_add, &self->set.added));
    self->has_soup = false;
    return NDLIFE_OK;
}

/* It leaves the soup waiting if that does not suit the device, or is too large for it. */
static ndlife_status make_soup_on_device(struct cl_sort *self) {
    struct key_layout *layout;
    TRY(device_soup_layout(self->set.context, self->set.rule, &self->soup, self->horizon, &layout));
    if (!layout) return NDLIFE_OK;
    release_all_but_cells(self);
    drop_host_keys(self);
    key_set_adopt_layout(&self->set, layout);
    reset_arrays(self);
    ndlife_status status = device_soup_make(&self->soup, layout, &self->live);
    if (status) live_array_release(&self->live);
    self->set.count = self->live.count;
    self->has_soup = status != NDLIFE_OK;
    return status == NDLIFE_OUT_OF_MEMORY ? NDLIFE_OK : status;
}

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    struct cl_sort *self = engine->state;
    if (horizon) self->horizon = horizon;
    if (self->has_soup && !self->set.added.population) TRY(make_soup_on_device(self));
    TRY(make_soup_on_host(self));
    if (self->set.added.population) TRY(repack_on_host(self));
    if (!horizon || !self->set.count) return NDLIFE_OK;
    /* Keys that were laid out before the horizon was known would soon need repacking, when they may be far more. */
    uint64_t generations = self->set.layout->generations;
    if (self->set.generations_left == generations &&
        generations < key_layout_least_generations(self->set.rule, horizon)) {
        TRY(upload(self));
        TRY(repack(self));
    }
    TRY(enter_device(self));
    return cl_sort_reserve(&self->pipeline, &self->live, &self->next);
}

static ndlife_status advance(struct cl_sort *self) {
    TRY(enter_device(self));
    TRY(cl_sort_generation(&self->pipeline, &self->live, &self->next));
    swap_arrays(self);
    key_set_end_generation(&self->set, self->live.count);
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
    ndlife_status status = device_finish(self->device);
    if (!self->set.count) remove_all_cells(self);
    return status;
}

/* Returns the device's result, unless the cells are on the host already or the device lacks the memory for the call.
 * Then they are on the host for the statements that follow. */
#define RETURN_FROM_DEVICE(self, call)                                                                                 \
    do {                                                                                                               \
        ndlife_status on_device = is_on_host(self) ? NDLIFE_OUT_OF_MEMORY : (call);                                    \
        if (on_device != NDLIFE_OUT_OF_MEMORY) return on_device;                                                       \
        TRY(download(self));                                                                                           \
    } while (0)

static ndlife_status keep_on_device(struct cl_sort *self, const struct box *box, bool inside) {
    live_array_release(&self->next);
    ndlife_status status = device_keys_keep(keys_on_device(self), box, inside, &self->next);
    if (!status) swap_arrays(self);
    live_array_release(&self->next);
    self->set.count = self->live.count;
    return status;
}

static ndlife_status keep(struct engine *engine, const struct box *box, bool inside) {
    struct cl_sort *self = engine->state;
    if (!inside && box_covers(box, engine->rule->dims, &whole_lattice)) {
        remove_all_cells(self);
        return NDLIFE_OK;
    }
    TRY(make_soup_on_host(self));
    /* Added cells will bring the keys to the host anyway. */
    if (!self->set.added.population) RETURN_FROM_DEVICE(self, keep_on_device(self, box, inside));
    TRY(leave_device(self));
    return key_set_keep(&self->set, box, inside);
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    struct cl_sort *self = engine->state;
    *cells = (struct big){{0}};
    if (!box_covers(box, engine->rule->dims, &whole_lattice))
        RETURN_FROM_DEVICE(self, device_keys_count(keys_on_device(self), box, &cells->limbs[0]));
    return key_set_count(&self->set, box, cells);
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    struct cl_sort *self = engine->state;
    RETURN_FROM_DEVICE(self, device_keys_bounds(keys_on_device(self), box, found));
    return key_set_bounds(&self->set, box, found);
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    struct cl_sort *self = engine->state;
    RETURN_FROM_DEVICE(self, device_keys_digest(keys_on_device(self), box, sum));
    return key_set_digest(&self->set, box, sum);
}

static ndlife_status bin(struct engine *engine, const struct box *box, const struct density_grid *grid,
                         uint64_t *counts) {
    struct cl_sort *self = engine->state;
    size_t bins = grid ? grid->bins : engine->rule->dying_states + 1;
    RETURN_FROM_DEVICE(self, device_keys_bin(keys_on_device(self), box, grid, bins, counts));
    return key_set_bin(&self->set, box, grid, counts);
}

static ndlife_status read_cells(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    struct cl_sort *self = engine->state;
    RETURN_FROM_DEVICE(self, device_keys_read(keys_on_device(self), box, cursor));
    return key_set_read(&self->set, box, cursor);
}

/* Beyond a short range, cpu-hash's counting by runs outweighs a GPU's speed. */
static struct cost estimate(const struct job *job, double blocks) {
    enum { LONGEST_SORTED_RANGE = 8 };
    struct cost native = key_set_cost(job, blocks), cost = cost_on_device(job, native);
    if (job->rule->range > LONGEST_SORTED_RANGE) cost.generation_seconds += native.generation_seconds;
    return cost;
}

static ndlife_status fetch_keys(const void *live, void *keys) {
    return live_array_download(live, keys);
}

static ndlife_status create(struct engine *engine) {
    struct cl_sort *self = engine->state;
    self->set = key_set_empty(engine->context, engine->rule);
    self->set.fetch = fetch_keys;
    self->set.holder = &self->live;
    return device_open(engine->context, &self->device);
}

static void destroy(struct engine *engine) {
    remove_all_cells(engine->state);
}

static const struct lattice_operations on_lattice = {.add = add,
                                                     .add_soup = add_soup,
                                                     .keep = keep,
                                                     .step = step,
                                                     .count = count,
                                                     .bounds = bounds,
                                                     .digest = digest,
                                                     .bin = bin,
                                                     .read = read_cells};

const struct engine_type cl_sort_engine = {
    .name = "cl-sort",
    .kind = ENGINE_OPENCL,
    .most_dims = ENGINE_MAX_DIMS,
    .refusal = key_set_refusal,
    .estimate = estimate,
    .state_bytes = sizeof(struct cl_sort),
    .create = create,
    .destroy = destroy,
    .prepare = prepare,
    GRID_OPERATIONS(&on_lattice),
    .copy = key_engine_copy,
};
