#include "engines/cl_sort/pipeline.h"

#include "base/memory.h"
#include "engines/keys/key.h"
#include "kernel_sources.h"
#include "opencl/profile.h"

#include <stdio.h>
#include <string.h>

enum {
    GROUP_SIZE = 256,
    /* A CPU range and its spare stay in the second-level cache; a GPU range only saves bits of the sort. */
    CPU_RANGE_BYTES = 1 << 18,
    GPU_RANGE_RECORDS = 1 << 20,
    /* In a smaller range, searching for each offset's slice would cost more than emitting it. */
    LEAST_RECORDS_PER_OFFSET = 4,
    CPU_RANGES_PER_UNIT = 16,
    LEAST_RANGES_PER_BATCH = 4,
    DEVICE_RANGES_PER_GROUP = 8,  /* those that the device plans are small, so a batch has more */
    MOST_BATCH_RECORDS = 1 << 27, /* keeps each launch far from a watchdog's limit */
    SCRATCH_SHARE_OF_MEMORY = 8,  /* for each of the two buffers */
};

ndlife_status launch_sample(const struct pipeline *pipeline, struct emitter emitter, uint32_t first, uint32_t count,
                            uint32_t total) {
    uint32_t groups = primitives_groups_for(&pipeline->primitives, count, pipeline->primitives.max_groups);
    return LAUNCH(pipeline->program, "sample_emitted", groups, ARG_BUFFER(emitter.page.keys),
                  ARG_U32(emitter.page.count), ARG_BUFFER(emitter.offsets), ARG_U32(emitter.offset_count),
                  ARG_U32(first), ARG_U32(count), ARG_U32(total), ARG_BUFFER(pipeline->records));
}

ndlife_status launch_measure(const struct pipeline *pipeline, struct emitter emitter, bool is_first_page,
                             uint32_t ranges, uint32_t parts) {
    return LAUNCH(pipeline->program, "measure_ranges", (size_t)ranges * parts, ARG_BUFFER(emitter.page.keys),
                  ARG_U32(emitter.page.count), ARG_BUFFER(emitter.offsets), ARG_U32(emitter.offset_count),
                  ARG_BUFFER(pipeline->ranges.buffer), ARG_U32(parts), ARG_U32(is_first_page),
                  ARG_BUFFER(pipeline->sizes.buffer));
}

ndlife_status launch_emit(const struct pipeline *pipeline, struct emitter emitter, const struct segments *batch,
                          unsigned record_bits) {
    /* A range with few records still has a search for each offset, which a GPU's groups share. */
    uint32_t parts = batch->parts;
    if (pipeline->device->gpu_shape)
        parts = MAX(parts, primitives_groups_for(&pipeline->primitives, emitter.offset_count, UINT32_MAX));
    return LAUNCH(pipeline->program, "emit_records", (size_t)batch->count * parts, ARG_BUFFER(emitter.page.keys),
                  ARG_U32(emitter.page.count), ARG_BUFFER(emitter.offsets), ARG_U32(emitter.offset_count),
                  ARG_BUFFER(pipeline->ranges.buffer), ARG_U32(parts), ARG_BUFFER(pipeline->cursors),
                  ARG_BUFFER(pipeline->records), ARG_U32(radix_sort_key_bytes(record_bits)));
}

ndlife_status launch_select(const struct pipeline *pipeline, const struct segments *batch, unsigned record_bits) {
    return LAUNCH(pipeline->program, "select_living", segments_chunks(batch), ARG_BUFFER(pipeline->records),
                  ARG_U32(radix_sort_key_bytes(record_bits)), ARG_BUFFER(batch->starts), ARG_U32(batch->parts),
                  ARG_BUFFER(pipeline->ranges.buffer), RULE_ARGUMENTS(pipeline), ARG_BUFFER(pipeline->spare),
                  ARG_BUFFER(pipeline->primitives.kept));
}

static void release_scratch(struct pipeline *pipeline) {
    buffer_release(pipeline->device, &pipeline->records);
    buffer_release(pipeline->device, &pipeline->spare);
    pipeline->capacity = 0;
}

static ndlife_status resize_scratch(struct pipeline *pipeline, size_t capacity) {
    release_scratch(pipeline);
    TRY(buffer_create(pipeline->device, capacity * pipeline->key_bytes, &pipeline->records));
    TRY(buffer_create(pipeline->device, capacity * pipeline->key_bytes, &pipeline->spare));
    pipeline->capacity = capacity;
    return NDLIFE_OK;
}

/* The most records of one cell, which cannot be split. */
static size_t cell_records(const struct pipeline *pipeline) {
    return pipeline->offset_count | 1;
}

/* The most records that a batch should hold: enough to fill the device, as far as memory allows. */
static size_t batch_limit(const struct pipeline *pipeline, size_t range_records) {
    const struct device *device = pipeline->device;
    size_t ranges = (size_t)device->compute_units * (device->gpu_shape ? 1 : CPU_RANGES_PER_UNIT);
    if (device->context->limits.range_keys) ranges = LEAST_RANGES_PER_BATCH;
    size_t wanted = MIN(range_records * MAX(ranges, LEAST_RANGES_PER_BATCH), MOST_BATCH_RECORDS);
    wanted = MIN(wanted, device->pace_bytes / pipeline_work_bytes(pipeline, 1)); /* a launch cannot be interrupted */
    size_t free_bytes = device_available(device) + pipeline->records.bytes + pipeline->spare.bytes;
    size_t affordable = MIN(free_bytes / SCRATCH_SHARE_OF_MEMORY, device->max_buffer_bytes) / pipeline->key_bytes;
    return MAX(MIN(wanted, affordable), cell_records(pipeline));
}

ndlife_status pipeline_fit(struct pipeline *pipeline, uint64_t records) {
    const struct device *device = pipeline->device;
    size_t range_records = device->gpu_shape ? GPU_RANGE_RECORDS : CPU_RANGE_BYTES / MIN(pipeline->key_bytes, 16);
    if (device->context->limits.range_keys) range_records = MIN(range_records, device->context->limits.range_keys);
    range_records = MAX(range_records, (size_t)LEAST_RECORDS_PER_OFFSET * pipeline->offset_count);

    /* Hysteresis in both directions keeps the buffers from changing every generation. */
    size_t limit = batch_limit(pipeline, range_records);
    records = MAX(records, cell_records(pipeline));
    size_t least = MAX(MIN(records, limit - limit / 4), cell_records(pipeline)), ample = MIN(2 * records, limit);
    if (pipeline->capacity < least || pipeline->capacity > MIN(8 * ample, limit + limit / 2))
        TRY(resize_scratch(pipeline, ample));
    pipeline->range_records = range_records;
    if (records > pipeline->capacity)
        pipeline->range_records = MIN(range_records, DIVIDE_UP(pipeline->capacity, LEAST_RANGES_PER_BATCH));
    return NDLIFE_OK;
}

/* Frees the block. A buffer that exists already must have its size. */
static ndlife_status move_to_device(struct device *device, void *block, size_t bytes, struct buffer *buffer) {
    ndlife_status status = buffer->memory ? NDLIFE_OK : buffer_create(device, bytes, buffer);
    if (!status) status = buffer_write(device, *buffer, 0, bytes, block);
    memory_free(device->context, block);
    return status;
}

ndlife_status pipeline_adopt_layout(struct pipeline *pipeline, const struct key_set *set) {
    pipeline->layout = set->layout;
    pipeline->key_bits = set->key_bits;
    void *offsets;
    size_t count;
    TRY(key_set_offsets(set, &offsets, &count));
    size_t bytes = set->key_bytes, zero = count / 2;
    for (size_t i = 0; set->rule->has_table && i < count; i++)
        if (i != zero) key_layout_set_decay(set->layout, offsets, i, (unsigned)(i - (i > zero)));
    if (set->rule->dying_states)
        memmove(key_at(offsets, zero, bytes), key_at(offsets, zero + 1, bytes), (--count - zero) * bytes);
    pipeline->offset_count = (uint32_t)count;
    TRY(move_to_device(pipeline->device, offsets, count * bytes, &pipeline->offsets));
    if (!set->rule->dying_states || pipeline->zero_offset.memory) return NDLIFE_OK;
    TRY(buffer_create(pipeline->device, bytes, &pipeline->zero_offset));
    return buffer_write(pipeline->device, pipeline->zero_offset, 0, bytes, &(struct key){{0}});
}

/* Offsets ascend, so their numbers are the bits of an arrangement, less its centre. */
static bool lives(const struct rule *rule, uint32_t neighbours, bool is_alive) {
    if (!rule->has_table) return count_set_holds(is_alive ? &rule->survival : &rule->birth, neighbours);
    uint32_t below = neighbours % ARRANGEMENT_CENTRE;
    return rule_table_holds(rule, 2 * (neighbours - below) + is_alive * ARRANGEMENT_CENTRE + below);
}

/* As select.h lays them out. */
static ndlife_status upload_rule_table(struct pipeline *pipeline, const struct rule *rule) {
    pipeline->last_count =
        rule->has_table ? ARRANGEMENTS / 2 : (uint32_t)MIN(rule_largest_count(rule), pipeline->offset_count) + 1;
    uint8_t *rule_table = memory_new(pipeline->device->context, pipeline->last_count + 1, 1);
    if (!rule_table) return NDLIFE_OUT_OF_MEMORY;
    for (uint32_t count = 0; count < pipeline->last_count; count++)
        rule_table[count] = (uint8_t)(lives(rule, count, false) | lives(rule, count, true) << 1);
    return move_to_device(pipeline->device, rule_table, pipeline->last_count + 1, &pipeline->rule_table);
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
static ndlife_status warm_up(struct pipeline *pipeline) {
    struct emitter none = {{pipeline->offsets, 0}, pipeline->offsets, pipeline->offset_count};
    struct segments batch = segments_of(&pipeline->primitives, pipeline->starts.buffer, 1, 0);
    TRY(pipeline_fit(pipeline, 0));
    TRY(buffer_write(pipeline->device, pipeline->cursors, 0, sizeof(uint32_t), pipeline->starts.host));
    TRY(launch_sample(pipeline, none, 0, 0, 2));
    TRY(launch_measure(pipeline, none, true, 1, 1));
    TRY(launch_emit(pipeline, none, &batch, 1));
    TRY(launch_select(pipeline, &batch, 1));
    return device_finish(pipeline->device);
}

ndlife_status pipeline_program(struct device *device, size_t key_bytes, struct program **program) {
    char prelude[48];
    (void)snprintf(prelude, sizeof prelude, "#define KEY_BYTES %zu", key_bytes);
    return program_build(device, prelude, cl_sort_source, GROUP_SIZE, program);
}

ndlife_status pipeline_create(struct device *device, const struct key_set *set, struct pipeline *pipeline) {
    *pipeline = (struct pipeline){.device = device, .rule = set->rule, .key_bytes = set->key_bytes};
    profile_enter(device, STAGE_SET_UP);
    TRY(pipeline_program(device, set->key_bytes, &pipeline->program));
    TRY(primitives_create(device, pipeline->program, &pipeline->primitives));
    TRY(pipeline_adopt_layout(pipeline, set));
    TRY(upload_rule_table(pipeline, set->rule));
    size_t groups = pipeline->primitives.max_groups;
    TRY(table_create(device, 2 * groups, set->key_bytes, &pipeline->ranges));
    TRY(table_create(device, groups, sizeof(uint64_t), &pipeline->sizes));
    TRY(table_create(device, groups + 1, sizeof(uint32_t), &pipeline->starts));
    TRY(buffer_create(device, groups * sizeof(uint32_t), &pipeline->cursors));
    TRY(buffer_create(device, (groups * DEVICE_RANGES_PER_GROUP + 1) * sizeof(uint32_t), &pipeline->range_counts));
    TRY(buffer_create(device, 2 * sizeof(uint64_t), &pipeline->totals));
    return warm_up(pipeline);
}

void pipeline_release(struct pipeline *pipeline) {
    struct device *device = pipeline->device;
    if (!device) return;
    release_scratch(pipeline);
    primitives_release(&pipeline->primitives);
    buffer_release(device, &pipeline->offsets);
    buffer_release(device, &pipeline->zero_offset);
    buffer_release(device, &pipeline->rule_table);
    buffer_release(device, &pipeline->cursors);
    buffer_release(device, &pipeline->range_counts);
    buffer_release(device, &pipeline->totals);
    table_release(device, &pipeline->ranges);
    table_release(device, &pipeline->sizes);
    table_release(device, &pipeline->starts);
    *pipeline = (struct pipeline){0};
}
