/* Scan, radix sort and compaction, in either shape. They run the kernels of kernels/primitives/, which the caller's
 * program includes. Only compaction_count and a long sort wait. Arrays hold under 2^31 elements. */
#ifndef NDLIFE_OPENCL_PRIMITIVES_PRIMITIVES_H
#define NDLIFE_OPENCL_PRIMITIVES_PRIMITIVES_H

#include "opencl/device.h"

/* The primitives of one program, and their tables. A zeroed struct can be released. */
struct primitives {
    struct device *device;
    struct program *program;
    uint32_t max_groups; /* in a launch: enough to fill the device, as far as memory allows */
    struct buffer group_sums, digit_counts;
    struct buffer kept; /* a filter's count for each chunk */
};

/* Launches each kernel once, since some drivers compile it only then. */
ndlife_status primitives_create(struct device *device, struct program *program, struct primitives *primitives);
void primitives_release(struct primitives *primitives);
/* How many groups should share `elements`: from 1 to `most`. */
uint32_t primitives_groups_for(const struct primitives *primitives, size_t elements, uint32_t most);
/* How many groups may share one of so many segments. */
uint32_t primitives_most_parts(const struct primitives *primitives, uint32_t segments);

/* An array cut into segments, and each segment into `parts` chunks of nearly equal length. A group takes a chunk. */
struct segments {
    struct buffer starts; /* count + 1 ascending 32-bit indices, from 0 to `length` */
    uint32_t count, length, parts;
};

/* `count` is from 1 to max_groups. */
struct segments segments_of(const struct primitives *primitives, struct buffer starts, uint32_t count, uint32_t length);

static inline uint32_t segments_chunks(const struct segments *segments) {
    return segments->count * segments->parts;
}

/* Replaces each of `count` 32-bit values with the sum of those before it, and puts the total after the last. */
ndlife_status scan_exclusive(const struct primitives *primitives, struct buffer values, uint32_t count);

/* The bytes that a key takes in an array of keys below 2^bits. */
static inline uint32_t radix_sort_key_bytes(unsigned bits) {
    return bits <= 32 ? 4 : DIVIDE_UP(bits, 64) * 8;
}

/* Sorts each segment of keys below 2^bits, for bits from 1 to the program's key width. The two buffers may be
 * swapped; the result is in `keys`. */
ndlife_status radix_sort(const struct primitives *primitives, const struct segments *segments, unsigned bits,
                         struct buffer *keys, struct buffer *spare);

/* A compaction begins with the caller's filter kernel, which leaves the keys that it keeps at the front of each chunk,
 * at the program's full width, and their number in `kept`. compaction_count then gives the total, and compaction_gather
 * copies `count` of the result's keys, from `first` on, to to[at] and after. */
ndlife_status compaction_count(const struct primitives *primitives, const struct segments *segments, uint32_t *total);
ndlife_status compaction_gather(const struct primitives *primitives, const struct segments *segments,
                                struct buffer from, uint32_t first, uint32_t count, struct buffer to, uint32_t at);

#endif
