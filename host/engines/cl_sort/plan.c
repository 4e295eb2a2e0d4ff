#include "engines/cl_sort/plan.h"

#include "base/memory.h"
#include "engines/keys/key_sort.h"

/* With so many, the ranges' sizes vary by about a quarter at worst. */
enum { SAMPLES_PER_RANGE = 16 };

/* Of the range from `first` to `last`: its length less one. */
static struct key extent(struct key first, struct key last, size_t bytes) {
    return key_invert(key_add(key_invert(last, bytes), first, bytes), bytes);
}

/* Ranges end with a cell, so that its records are together. */
static struct key end_of_cell(const struct plan *plan, struct key key) {
    return key_fill_low(key, plan->pipeline->layout->decay_bits);
}

/* Halving a range again and again puts at most this many more ahead of the others. */
static ndlife_status allocate_ranges(struct plan *plan, size_t count) {
    const struct pipeline *pipeline = plan->pipeline;
    plan->next = plan->end = pipeline->key_bits;
    plan->lasts = memory_new(pipeline->device->context, plan->end + count, pipeline->key_bytes);
    return plan->lasts ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

static ndlife_status plan_one_range(struct plan *plan) {
    size_t bytes = plan->pipeline->key_bytes;
    TRY(allocate_ranges(plan, 1));
    struct key last = key_of(0);
    for (unsigned bit = 0; bit < plan->pipeline->key_bits; bit++) last = key_with_field(last, bit, 1, bytes);
    key_store(plan->lasts, plan->end++, last, bytes);
    plan->is_one_range = true;
    return NDLIFE_OK;
}

static uint32_t samples_of(const struct pipeline *pipeline, struct emitter emitter) {
    size_t records_per_sample = DIVIDE_UP(pipeline->range_records, SAMPLES_PER_RANGE);
    return (uint32_t)MIN((uint64_t)emitter.page.count * emitter.offset_count / records_per_sample + 2, INT32_MAX);
}

static ndlife_status take_samples(const struct plan *plan, char *samples) {
    const struct pipeline *pipeline = plan->pipeline;
    for (size_t i = 0; i < emitter_count(plan->emitters); i++) {
        struct emitter emitter = emitter_at(pipeline, plan->emitters, i);
        for (uint32_t first = 0, total = samples_of(pipeline, emitter); first < total;) {
            uint32_t count = (uint32_t)MIN(total - first, pipeline->capacity);
            TRY(context_check_cancel(pipeline->device->context));
            TRY(launch_sample(pipeline, emitter, first, count, total));
            TRY(buffer_read(pipeline->device, pipeline->records, 0, count * pipeline->key_bytes, samples));
            samples += count * pipeline->key_bytes;
            first += count;
        }
    }
    return NDLIFE_OK;
}

/* Sampling the emitted keys, and not the live ones, also divides keys that get many records but hold no cell. */
static ndlife_status plan_from_samples(struct plan *plan) {
    const struct pipeline *pipeline = plan->pipeline;
    size_t bytes = pipeline->key_bytes, count = 0;
    for (size_t i = 0; i < emitter_count(plan->emitters); i++)
        count += samples_of(pipeline, emitter_at(pipeline, plan->emitters, i));
    TRY(allocate_ranges(plan, count));
    void *samples = key_at(plan->lasts, plan->end, bytes);
    TRY(take_samples(plan, samples));
    unsigned decay_bits = pipeline->layout->decay_bits;
    for (size_t i = 0; decay_bits && i < count; i++)
        key_store(samples, i, end_of_cell(plan, key_load(samples, i, bytes)), bytes);
    TRY(keys_sort_distinct(pipeline->device->context, samples, &count, bytes));
    plan->first = key_shift_up(key_shift_down(key_load(samples, 0, bytes), decay_bits, bytes), decay_bits, bytes);
    size_t ranges = DIVIDE_UP(count, SAMPLES_PER_RANGE);
    for (size_t i = 1; i <= ranges; i++)
        key_store(plan->lasts, plan->end++, key_load(samples, count - 1 - (ranges - i) * count / ranges, bytes), bytes);
    return NDLIFE_OK;
}

ndlife_status plan_create(struct pipeline *pipeline, struct emitters emitters, struct plan *plan) {
    *plan = (struct plan){.pipeline = pipeline, .emitters = emitters};
    bool is_small = emitted_records(pipeline, emitters) <= MIN(pipeline->range_records, pipeline->capacity);
    bool has_bit_to_spare = pipeline->key_bits < 8 * pipeline->key_bytes;
    return is_small && has_bit_to_spare ? plan_one_range(plan) : plan_from_samples(plan);
}

void plan_free(struct plan *plan) {
    memory_free(plan->pipeline->device->context, plan->lasts);
}

static ndlife_status send_ranges(const struct plan *plan, uint32_t count) {
    const struct pipeline *pipeline = plan->pipeline;
    size_t bytes = pipeline->key_bytes;
    struct key first = plan->first;
    for (size_t i = 0; i < count; i++) {
        struct key last = key_load(plan->lasts, plan->next + i, bytes);
        key_store(pipeline->ranges.host, 2 * i, first, bytes);
        key_store(pipeline->ranges.host, 2 * i + 1, last, bytes);
        first = key_add(last, key_of(1), bytes);
    }
    return buffer_send(pipeline->device, pipeline->ranges.buffer, 0, 2 * bytes * count, pipeline->ranges.host);
}

/* Leaves each range's records in the host's table of sizes. */
static ndlife_status measure_ranges(const struct plan *plan, uint32_t count) {
    const struct pipeline *pipeline = plan->pipeline;
    uint64_t *sizes = pipeline->sizes.host;
    if (plan->is_one_range) {
        sizes[0] = emitted_records(pipeline, plan->emitters);
        return NDLIFE_OK;
    }
    size_t blocks = DIVIDE_UP(pipeline->offset_count, program_group_size(pipeline->program));
    uint32_t parts = (uint32_t)MIN(blocks, primitives_most_parts(&pipeline->primitives, count));
    for (size_t i = 0; i < emitter_count(plan->emitters); i++) {
        TRY(device_pace(pipeline->device, pipeline_work_bytes(pipeline, (uint64_t)count * pipeline->offset_count)));
        TRY(launch_measure(pipeline, emitter_at(pipeline, plan->emitters, i), i == 0, count, parts));
    }
    TRY(buffer_read(pipeline->device, pipeline->sizes.buffer, 0, sizeof *sizes * count * parts, sizes));
    for (size_t range = 0; range < count; range++) {
        uint64_t sum = 0;
        for (size_t part = 0; part < parts; part++) sum += sizes[range * parts + part];
        sizes[range] = sum;
    }
    return NDLIFE_OK;
}

/* Takes as many of the measured ranges as fit the scratch buffers and whose records, flag included, fit a key. */
static uint32_t take_what_fits(struct plan *plan, uint32_t measured, unsigned *record_bits) {
    const struct pipeline *pipeline = plan->pipeline;
    const uint64_t *sizes = pipeline->sizes.host;
    uint32_t *starts = pipeline->starts.host, taken = 0;
    size_t bytes = pipeline->key_bytes;
    for (*record_bits = 0; taken < measured; taken++, plan->next++) {
        struct key last = key_load(plan->lasts, plan->next, bytes);
        unsigned bits = key_bit_length(extent(plan->first, last, bytes), bytes) + 1;
        if (bits > 8 * bytes || sizes[taken] > pipeline->capacity - starts[taken]) break;
        *record_bits = MAX(*record_bits, bits);
        starts[taken + 1] = starts[taken] + (uint32_t)sizes[taken];
        plan->first = key_add(last, key_of(1), bytes);
    }
    return taken;
}

static void split_next_range(struct plan *plan) {
    size_t bytes = plan->pipeline->key_bytes;
    struct key half = key_shift_down(extent(plan->first, key_load(plan->lasts, plan->next, bytes), bytes), 1, bytes);
    key_store(plan->lasts, --plan->next, end_of_cell(plan, key_add(plan->first, half, bytes)), bytes);
}

ndlife_status plan_take(struct plan *plan, struct batch *batch) {
    const struct pipeline *pipeline = plan->pipeline;
    size_t most = MIN(pipeline->primitives.max_groups, 2 * pipeline->capacity / pipeline->range_records + 1);
    /* Each range is searched once an offset. */
    most = MIN(most, MAX(pipeline->device->pace_bytes / pipeline_work_bytes(pipeline, pipeline->offset_count), 1));
    uint32_t taken = 0;
    while (!taken) { /* ends, since a single cell's records always fit */
        TRY(context_check_cancel(pipeline->device->context));
        uint32_t count = (uint32_t)MIN(plan->end - plan->next, most);
        TRY(send_ranges(plan, count));
        TRY(measure_ranges(plan, count));
        taken = take_what_fits(plan, count, &batch->record_bits);
        if (!taken) split_next_range(plan);
    }
    const uint32_t *starts = pipeline->starts.host;
    batch->records = segments_of(&pipeline->primitives, pipeline->starts.buffer, taken, starts[taken]);
    TRY(buffer_send(pipeline->device, pipeline->cursors, 0, taken * sizeof *starts, starts));
    return buffer_send(pipeline->device, pipeline->starts.buffer, 0, (taken + 1) * sizeof *starts, starts);
}
