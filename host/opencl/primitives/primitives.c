#include "opencl/primitives/primitives.h"

#include "opencl/profile.h"

enum {
    GROUPS_PER_UNIT = 16,
    GPU_ELEMENTS_PER_ITEM = 16,      /* fewer, and a group's own set-up would dominate */
    CPU_ELEMENTS_PER_ITEM = 1 << 16, /* fewer, and waking a thread would */
    GPU_DIGIT_BITS = 8,              /* as in radix_sort_gpu.h */
    CPU_DIGIT_BITS = 12,             /* at most; two tables of counts then fill the first-level cache */
    TABLE_SHARE_OF_MEMORY = 32,
};

uint32_t primitives_groups_for(const struct primitives *primitives, size_t elements, uint32_t most) {
    size_t per_item = primitives->device->gpu_shape ? GPU_ELEMENTS_PER_ITEM : CPU_ELEMENTS_PER_ITEM;
    size_t groups = DIVIDE_UP(elements, per_item * program_group_size(primitives->program));
    return (uint32_t)MAX(MIN(groups, most), 1);
}

uint32_t primitives_most_parts(const struct primitives *primitives, uint32_t segments) {
    return primitives->device->gpu_shape ? primitives->max_groups / segments : 1;
}

struct segments segments_of(const struct primitives *primitives, struct buffer starts, uint32_t count,
                            uint32_t length) {
    uint32_t most_parts = primitives_most_parts(primitives, count);
    return (struct segments){starts, count, length, primitives_groups_for(primitives, length / count, most_parts)};
}

static ndlife_status scan_in_groups(const struct primitives *primitives, struct buffer values, uint32_t count,
                                    uint32_t groups) {
    if (groups > 1)
        TRY(LAUNCH(primitives->program, "scan_sum", groups, ARG_BUFFER(values), ARG_U32(count), ARG_U32(groups),
                   ARG_BUFFER(primitives->group_sums)));
    return LAUNCH(primitives->program, "scan_write", groups, ARG_BUFFER(values), ARG_U32(count), ARG_U32(groups),
                  ARG_BUFFER(primitives->group_sums));
}

ndlife_status scan_exclusive(const struct primitives *primitives, struct buffer values, uint32_t count) {
    return scan_in_groups(primitives, values, count, primitives_groups_for(primitives, count, primitives->max_groups));
}

/* In the CPU shape: the narrowest digit that takes no more passes than the widest useful one that fits the table. */
static unsigned choose_digit_bits(const struct primitives *primitives, const struct segments *segments, unsigned bits) {
    if (primitives->device->gpu_shape) return GPU_DIGIT_BITS;
    size_t capacity = primitives->digit_counts.bytes / sizeof(uint32_t) / segments_chunks(segments);
    size_t most_digits = MIN(capacity, MAX(segments->length / segments->count / 2, 64));
    unsigned widest = CPU_DIGIT_BITS;
    while ((size_t)1 << widest > most_digits) widest--;
    return DIVIDE_UP(bits, DIVIDE_UP(bits, widest));
}

/* One pass over segments of several chunks. */
static ndlife_status sort_by_digit(const struct primitives *primitives, const struct segments *segments, uint32_t bytes,
                                   uint32_t shift, uint32_t digit_bits, struct buffer from, struct buffer to) {
    uint32_t chunks = segments_chunks(segments);
    TRY(LAUNCH(primitives->program, "radix_count", chunks, ARG_BUFFER(from), ARG_U32(bytes),
               ARG_BUFFER(segments->starts), ARG_U32(segments->parts), ARG_U32(shift), ARG_U32(digit_bits),
               ARG_BUFFER(primitives->digit_counts)));
    TRY(scan_exclusive(primitives, primitives->digit_counts, chunks << digit_bits));
    return LAUNCH(primitives->program, "radix_scatter", chunks, ARG_BUFFER(from), ARG_BUFFER(to), ARG_U32(bytes),
                  ARG_BUFFER(segments->starts), ARG_U32(segments->parts), ARG_U32(shift), ARG_U32(digit_bits),
                  ARG_BUFFER(primitives->digit_counts));
}

/* The CPU shape keeps a segment to one item, unless threads would stand idle beside a long one. */
static struct segments share_for_sorting(const struct primitives *primitives, struct segments segments) {
    uint32_t threads = MIN(primitives->device->compute_units, primitives->max_groups);
    if (!primitives->device->gpu_shape && segments.count < threads)
        segments.parts =
            primitives_groups_for(primitives, segments.length / segments.count / 2, threads / segments.count);
    return segments;
}

ndlife_status radix_sort(const struct primitives *primitives, const struct segments *segments, unsigned bits,
                         struct buffer *keys, struct buffer *spare) {
    const struct segments shared = share_for_sorting(primitives, *segments);
    segments = &shared;
    uint32_t bytes = radix_sort_key_bytes(bits), digit_bits = choose_digit_bits(primitives, segments, bits);
    uint64_t passes = DIVIDE_UP(bits, digit_bits),
             accesses_per_key = primitives->device->gpu_shape || shared.parts > 1 ? 3 * passes : 2 * passes + 1;
    profile_add_bytes(primitives->device, accesses_per_key * segments->length * bytes);
    uint64_t pass_bytes = (uint64_t)segments->length * MAX(bytes, sizeof(uint64_t));
    bool in_one_launch = segments->parts == 1 && passes * pass_bytes <= primitives->device->pace_bytes;
    if (in_one_launch) {
        TRY(device_pace(primitives->device, passes * pass_bytes));
        TRY(LAUNCH(primitives->program, "radix_sort_alone", segments->count, ARG_BUFFER(*keys), ARG_BUFFER(*spare),
                   ARG_U32(bytes), ARG_BUFFER(segments->starts), ARG_U32(bits), ARG_U32(digit_bits)));
    }
    for (uint32_t shift = 0; shift < bits; shift += digit_bits) {
        if (!in_one_launch) {
            TRY(device_pace(primitives->device, pass_bytes));
            TRY(sort_by_digit(primitives, segments, bytes, shift, digit_bits, *keys, *spare));
        }
        struct buffer sorted = *spare;
        *spare = *keys;
        *keys = sorted;
    }
    return NDLIFE_OK;
}

ndlife_status compaction_count(const struct primitives *primitives, const struct segments *segments, uint32_t *total) {
    uint32_t chunks = segments_chunks(segments);
    TRY(scan_exclusive(primitives, primitives->kept, chunks));
    return buffer_read(primitives->device, primitives->kept, chunks * sizeof *total, sizeof *total, total);
}

ndlife_status compaction_gather(const struct primitives *primitives, const struct segments *segments,
                                struct buffer from, uint32_t first, uint32_t count, struct buffer to, uint32_t at) {
    return LAUNCH(primitives->program, "compaction_gather", segments_chunks(segments), ARG_BUFFER(from),
                  ARG_BUFFER(segments->starts), ARG_U32(segments->parts), ARG_BUFFER(primitives->kept), ARG_U32(first),
                  ARG_U32(count), ARG_BUFFER(to), ARG_U32(at));
}

/* Runs every kernel on one empty segment. */
static ndlife_status warm_up(const struct primitives *primitives) {
    static const uint32_t zeros[2];
    struct buffer unused = primitives->group_sums, also_unused = primitives->group_sums;
    struct segments nothing = segments_of(primitives, primitives->kept, 1, 0);
    TRY(scan_in_groups(primitives, primitives->kept, 0, 2));
    TRY(buffer_write(primitives->device, nothing.starts, 0, sizeof zeros, zeros));
    TRY(radix_sort(primitives, &nothing, 1, &unused, &also_unused));
    TRY(sort_by_digit(primitives, &nothing, 4, 0, GPU_DIGIT_BITS, unused, also_unused));
    return compaction_gather(primitives, &nothing, unused, 0, 0, also_unused, 0);
}

ndlife_status primitives_create(struct device *device, struct program *program, struct primitives *primitives) {
    size_t word = sizeof(uint32_t), least_per_group = word << GPU_DIGIT_BITS;
    size_t wanted_per_group = device->gpu_shape ? least_per_group : word << CPU_DIGIT_BITS;
    size_t capacity = MIN(device->max_buffer_bytes - word, device_available(device) / TABLE_SHARE_OF_MEMORY);
    capacity = MAX(capacity, least_per_group);
    size_t groups = MIN((size_t)device->compute_units * GROUPS_PER_UNIT, capacity / least_per_group);
    *primitives = (struct primitives){.device = device, .program = program, .max_groups = (uint32_t)groups};
    TRY(buffer_create(device, MIN(groups * wanted_per_group, capacity) + word, &primitives->digit_counts));
    TRY(buffer_create(device, (groups + 1) * word, &primitives->group_sums));
    TRY(buffer_create(device, (groups + 1) * word, &primitives->kept));
    return warm_up(primitives);
}

void primitives_release(struct primitives *primitives) {
    buffer_release(primitives->device, &primitives->digit_counts);
    buffer_release(primitives->device, &primitives->group_sums);
    buffer_release(primitives->device, &primitives->kept);
}
