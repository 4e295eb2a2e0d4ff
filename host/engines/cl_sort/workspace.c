#include "engines/cl_sort/workspace.h"

#include "base/memory.h"
#include "kernel_sources.h"

#include <stdio.h>

enum {
    GROUP_SIZE = 256,
    /* A CPU range and its spare stay in the second-level cache; a GPU range only saves bits of the sort. */
    CPU_RANGE_BYTES = 1 << 18,
    GPU_RANGE_VOTES = 1 << 20,
    /* In a smaller range, searching for each offset's slice would cost more than emitting it. */
    LEAST_VOTES_PER_OFFSET = 4,
    CPU_RANGES_PER_UNIT = 16,
    LEAST_RANGES_PER_BATCH = 4,
    MOST_BATCH_VOTES = 1 << 27,  /* keeps each launch far from a watchdog's limit */
    SCRATCH_SHARE_OF_MEMORY = 8, /* for each of the two buffers */
};

ndlife_status launch_sample(const struct workspace *workspace, const struct page *page, uint32_t first, uint32_t count,
                            uint32_t total) {
    uint32_t groups = primitives_groups_for(&workspace->primitives, count, workspace->primitives.max_groups);
    return LAUNCH(workspace->program, "sample_emitted", groups, ARG_BUFFER(page->keys), ARG_U32(page->count),
                  ARG_BUFFER(workspace->offsets), ARG_U32(workspace->offset_count), ARG_U32(first), ARG_U32(count),
                  ARG_U32(total), ARG_BUFFER(workspace->votes));
}

ndlife_status launch_measure(const struct workspace *workspace, const struct page *page, bool is_first_page,
                             uint32_t ranges, uint32_t parts) {
    return LAUNCH(workspace->program, "measure_ranges", (size_t)ranges * parts, ARG_BUFFER(page->keys),
                  ARG_U32(page->count), ARG_BUFFER(workspace->offsets), ARG_U32(workspace->offset_count),
                  ARG_BUFFER(workspace->ranges.buffer), ARG_U32(parts), ARG_U32(is_first_page),
                  ARG_BUFFER(workspace->sizes.buffer));
}

ndlife_status launch_emit(const struct workspace *workspace, const struct page *page, const struct segments *batch,
                          unsigned vote_bits) {
    return LAUNCH(workspace->program, "emit_votes", segments_chunks(batch), ARG_BUFFER(page->keys),
                  ARG_U32(page->count), ARG_BUFFER(workspace->offsets), ARG_U32(workspace->offset_count),
                  ARG_BUFFER(workspace->ranges.buffer), ARG_U32(batch->parts), ARG_BUFFER(workspace->cursors),
                  ARG_BUFFER(workspace->votes), ARG_U32(radix_sort_key_bytes(vote_bits)));
}

ndlife_status launch_select(const struct workspace *workspace, const struct segments *batch, unsigned vote_bits) {
    return LAUNCH(workspace->program, "select_living", segments_chunks(batch), ARG_BUFFER(workspace->votes),
                  ARG_U32(radix_sort_key_bytes(vote_bits)), ARG_BUFFER(batch->starts), ARG_U32(batch->parts),
                  ARG_BUFFER(workspace->ranges.buffer), ARG_BUFFER(workspace->fates), ARG_U32(workspace->last_fate),
                  ARG_BUFFER(workspace->spare), ARG_BUFFER(workspace->primitives.kept));
}

static void release_scratch(struct workspace *workspace) {
    buffer_release(workspace->device, &workspace->votes);
    buffer_release(workspace->device, &workspace->spare);
    workspace->capacity = 0;
}

static ndlife_status resize_scratch(struct workspace *workspace, size_t capacity) {
    release_scratch(workspace);
    TRY(buffer_create(workspace->device, capacity * workspace->key_bytes, &workspace->votes));
    TRY(buffer_create(workspace->device, capacity * workspace->key_bytes, &workspace->spare));
    workspace->capacity = capacity;
    return NDLIFE_OK;
}

/* The most votes that a batch should hold: enough to fill the device, as far as memory allows. */
static size_t batch_limit(const struct workspace *workspace, size_t range_votes) {
    const struct device *device = workspace->device;
    size_t ranges = (size_t)device->compute_units * (device->gpu_shape ? 1 : CPU_RANGES_PER_UNIT);
    if (device->context->limits.range_keys) ranges = LEAST_RANGES_PER_BATCH;
    size_t wanted = MIN(range_votes * MAX(ranges, LEAST_RANGES_PER_BATCH), MOST_BATCH_VOTES);
    size_t free_bytes = device_available(device) + workspace->votes.bytes + workspace->spare.bytes;
    size_t affordable = MIN(free_bytes / SCRATCH_SHARE_OF_MEMORY, device->max_buffer_bytes) / workspace->key_bytes;
    return MAX(MIN(wanted, affordable), workspace->offset_count); /* one cell's votes cannot be split */
}

ndlife_status workspace_fit(struct workspace *workspace, size_t population) {
    const struct device *device = workspace->device;
    size_t range_votes = device->gpu_shape ? GPU_RANGE_VOTES : CPU_RANGE_BYTES / MIN(workspace->key_bytes, 16);
    if (device->context->limits.range_keys) range_votes = MIN(range_votes, device->context->limits.range_keys);
    range_votes = MAX(range_votes, (size_t)LEAST_VOTES_PER_OFFSET * workspace->offset_count);

    /* Leeway in both directions keeps the buffers from changing every generation. */
    size_t limit = batch_limit(workspace, range_votes), votes = MAX(population, 1) * workspace->offset_count;
    size_t least = MAX(MIN(votes, limit - limit / 4), workspace->offset_count), ample = MIN(2 * votes, limit);
    if (workspace->capacity < least || workspace->capacity > MIN(8 * ample, limit + limit / 2))
        TRY(resize_scratch(workspace, ample));
    workspace->range_votes = range_votes;
    if (votes > workspace->capacity)
        workspace->range_votes = MIN(range_votes, DIVIDE_UP(workspace->capacity, LEAST_RANGES_PER_BATCH));
    return NDLIFE_OK;
}

/* Frees the block. */
static ndlife_status move_to_device(struct device *device, void *block, size_t bytes, struct buffer *buffer) {
    ndlife_status status = buffer_create(device, bytes, buffer);
    if (!status) status = buffer_write(device, *buffer, 0, bytes, block);
    memory_free(device->context, block);
    return status;
}

static ndlife_status upload_offsets(struct workspace *workspace, const struct key_set *set) {
    void *offsets;
    size_t count;
    TRY(key_set_offsets(set, &offsets, &count));
    workspace->offset_count = (uint32_t)count;
    return move_to_device(workspace->device, offsets, count * set->key_bytes, &workspace->offsets);
}

/* As select.h lays them out. */
static ndlife_status upload_fates(struct workspace *workspace, const struct rule *rule) {
    workspace->last_fate = (uint32_t)MIN(rule_largest_count(rule), workspace->offset_count) + 1;
    uint8_t *fates = memory_new(workspace->device->context, workspace->last_fate + 1, 1);
    if (!fates) return NDLIFE_OUT_OF_MEMORY;
    for (uint32_t count = 0; count < workspace->last_fate; count++)
        fates[count] = (uint8_t)(count_set_holds(&rule->birth, count) | count_set_holds(&rule->survival, count) << 1);
    return move_to_device(workspace->device, fates, workspace->last_fate + 1, &workspace->fates);
}

static ndlife_status table_create(struct device *device, size_t count, size_t size, struct table *table) {
    table->host = memory_new(device->context, count, size);
    if (!table->host) return NDLIFE_OUT_OF_MEMORY;
    TRY(buffer_create(device, count * size, &table->buffer));
    return buffer_write(device, table->buffer, 0, count * size, table->host);
}

static void table_release(struct device *device, struct table *table) {
    buffer_release(device, &table->buffer);
    memory_free(device->context, table->host);
}

/* Runs each kernel with nothing to do: the tables still hold zeros, and the page has no keys. */
static ndlife_status warm_up(struct workspace *workspace) {
    struct page page = {workspace->offsets, 0};
    struct segments batch = segments_of(&workspace->primitives, workspace->starts.buffer, 1, 0);
    TRY(workspace_fit(workspace, 0));
    TRY(buffer_write(workspace->device, workspace->cursors, 0, sizeof(uint32_t), workspace->starts.host));
    TRY(launch_sample(workspace, &page, 0, 0, 2));
    TRY(launch_measure(workspace, &page, true, 1, 1));
    TRY(launch_emit(workspace, &page, &batch, 1));
    TRY(launch_select(workspace, &batch, 1));
    return device_finish(workspace->device);
}

ndlife_status workspace_create(struct device *device, const struct key_set *set, struct workspace *workspace) {
    *workspace = (struct workspace){.device = device, .key_bytes = set->key_bytes, .key_bits = set->key_bits};
    char prelude[48];
    (void)snprintf(prelude, sizeof prelude, "#define KEY_BYTES %zu", set->key_bytes);
    TRY(program_build(device, prelude, cl_sort_source, GROUP_SIZE, &workspace->program));
    TRY(primitives_create(device, workspace->program, &workspace->primitives));
    TRY(upload_offsets(workspace, set));
    TRY(upload_fates(workspace, set->rule));
    size_t groups = workspace->primitives.max_groups;
    TRY(table_create(device, 2 * groups, set->key_bytes, &workspace->ranges));
    TRY(table_create(device, groups, sizeof(uint64_t), &workspace->sizes));
    TRY(table_create(device, groups + 1, sizeof(uint32_t), &workspace->starts));
    TRY(buffer_create(device, groups * sizeof(uint32_t), &workspace->cursors));
    return warm_up(workspace);
}

void workspace_release(struct workspace *workspace) {
    struct device *device = workspace->device;
    if (!device) return;
    release_scratch(workspace);
    primitives_release(&workspace->primitives);
    buffer_release(device, &workspace->offsets);
    buffer_release(device, &workspace->fates);
    buffer_release(device, &workspace->cursors);
    table_release(device, &workspace->ranges);
    table_release(device, &workspace->sizes);
    table_release(device, &workspace->starts);
    *workspace = (struct workspace){0};
}
