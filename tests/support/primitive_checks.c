#include "support/primitive_checks.h"

#include "kernel_sources.h"
#include "support/twin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SEGMENTS = 16 };

struct bench bench_new(const char *kernel_shape, size_t key_bytes, size_t group_size) {
    struct bench bench = {.context = context_for("cl-sort", kernel_shape), .key_bytes = key_bytes, .seed = key_bytes};
    bench.context->limits.group_size = group_size;
    struct device *device;
    struct program *program;
    char prelude[48];
    snprintf(prelude, sizeof prelude, "#define KEY_BYTES %zu", key_bytes);
    assert_ok(bench.context, device_open(bench.context, &device));
    assert_ok(bench.context, program_build(device, prelude, cl_sort_source, 256, &program));
    assert_ok(bench.context, primitives_create(device, program, &bench.primitives));
    return bench;
}

void bench_free(struct bench *bench) {
    primitives_release(&bench->primitives);
    ndlife_context_free(bench->context);
}

static void *allocate(size_t bytes) {
    void *block = calloc(bytes + 1, 1);
    if (!block) abort();
    return block;
}

/* Null leaves the contents undefined. */
static struct buffer buffer_of(struct bench *bench, const void *contents, size_t bytes) {
    struct buffer buffer;
    assert_ok(bench->context, buffer_create(bench->primitives.device, bytes, &buffer));
    if (contents) assert_ok(bench->context, buffer_write(bench->primitives.device, buffer, 0, bytes, contents));
    return buffer;
}

/* Releases the buffer. */
static void assert_buffer_holds(struct bench *bench, struct buffer *buffer, const void *expected) {
    void *actual = allocate(buffer->bytes);
    assert_ok(bench->context, buffer_read(bench->primitives.device, *buffer, 0, buffer->bytes, actual));
    assert_true(!memcmp(actual, expected, buffer->bytes));
    free(actual);
    buffer_release(bench->primitives.device, buffer);
}

void check_scan(struct bench *bench, uint32_t count) {
    size_t bytes = ((size_t)count + 1) * sizeof(uint32_t);
    uint32_t *values = allocate(bytes), *sums = allocate(bytes);
    for (uint32_t i = 0; i <= count; i++) values[i] = (uint32_t)(random_next(&bench->seed) % 1000);
    for (uint32_t i = 0; i < count; i++) sums[i + 1] = sums[i] + values[i];
    struct buffer buffer = buffer_of(bench, values, bytes);
    assert_ok(bench->context, scan_exclusive(&bench->primitives, buffer, count));
    assert_buffer_holds(bench, &buffer, sums);
    free(values);
    free(sums);
}

static struct segments segments_from(struct bench *bench, const uint32_t *lengths, uint32_t count, uint32_t *starts) {
    assert_in_range(count, 1, MIN(MAX_SEGMENTS, bench->primitives.max_groups));
    starts[0] = 0;
    for (uint32_t i = 0; i < count; i++) starts[i + 1] = starts[i] + lengths[i];
    return segments_of(&bench->primitives, buffer_of(bench, starts, (count + 1) * sizeof *starts), count,
                       starts[count]);
}

/* Little-endian keys below 2^bits. Each keeps some of the top of the one before, so that low digits decide too, and
 * some are all ones, like a tile's padding. */
static uint8_t *random_keys(struct bench *bench, size_t count, size_t bytes, unsigned bits) {
    uint8_t *keys = allocate(count * bytes);
    for (size_t i = 0; i < count; i++) {
        uint8_t *key = keys + i * bytes;
        size_t fresh = i ? random_next(&bench->seed) % (2 * bytes) : bytes;
        for (size_t b = 0; 8 * b < bits; b++) {
            uint8_t byte = b < fresh ? (uint8_t)random_next(&bench->seed) : (key - bytes)[b];
            key[b] = (uint8_t)((i % 61 == 60 ? 0xff : byte) & (0xff >> (8 - MIN(bits - 8 * b, 8))));
        }
    }
    return keys;
}

static int compare_keys(const void *a, const void *b, void *bytes) {
    for (size_t i = *(size_t *)bytes; i-- > 0;) {
        int difference = ((const uint8_t *)a)[i] - ((const uint8_t *)b)[i];
        if (difference) return difference;
    }
    return 0;
}

void check_sort(struct bench *bench, unsigned bits, const uint32_t *lengths, uint32_t count) {
    uint32_t starts[MAX_SEGMENTS + 1];
    struct segments segments = segments_from(bench, lengths, count, starts);
    size_t bytes = radix_sort_key_bytes(bits);
    uint8_t *keys = random_keys(bench, segments.length, bytes, bits);
    struct buffer sorted = buffer_of(bench, keys, segments.length * bytes),
                  spare = buffer_of(bench, NULL, sorted.bytes);
    assert_ok(bench->context, radix_sort(&bench->primitives, &segments, bits, &sorted, &spare));
    for (uint32_t i = 0; i < count; i++) qsort_r(keys + starts[i] * bytes, lengths[i], bytes, compare_keys, &bytes);
    assert_buffer_holds(bench, &sorted, keys);
    buffer_release(bench->primitives.device, &spare);
    buffer_release(bench->primitives.device, &segments.starts);
    free(keys);
}

/* Stands in for a filter kernel: keeps none, all or some of the front of each chunk. Returns how many in all. */
static uint32_t keep_fronts(struct bench *bench, const struct segments *segments, const uint32_t *starts,
                            const uint8_t *keys, uint8_t *result) {
    uint32_t total = 0;
    for (uint32_t chunk = 0; chunk < segments_chunks(segments); chunk++) {
        uint32_t segment = chunk / segments->parts;
        uint64_t part = chunk % segments->parts, length = starts[segment + 1] - starts[segment];
        uint64_t begin = length * part / segments->parts, size = length * (part + 1) / segments->parts - begin;
        uint32_t kept = (uint32_t)(chunk % 4 == 0 ? size : chunk % 4 == 1 ? 0 : random_next(&bench->seed) % (size + 1));
        memcpy(result + total * bench->key_bytes, keys + (starts[segment] + begin) * bench->key_bytes,
               kept * bench->key_bytes);
        assert_ok(bench->context, buffer_write(bench->primitives.device, bench->primitives.kept, chunk * sizeof kept,
                                               sizeof kept, &kept));
        total += kept;
    }
    return total;
}

void check_compaction(struct bench *bench, const uint32_t *lengths, uint32_t count) {
    uint32_t starts[MAX_SEGMENTS + 1] = {0}, total;
    struct segments segments = segments_from(bench, lengths, count, starts);
    size_t bytes = bench->key_bytes;
    uint8_t *keys = random_keys(bench, segments.length, bytes, 8 * (unsigned)bytes);
    uint8_t *expected = allocate(segments.length * bytes);
    uint32_t expected_total = keep_fronts(bench, &segments, starts, keys, expected);
    assert_ok(bench->context, compaction_count(&bench->primitives, &segments, &total));
    assert_int_equal(total, expected_total);

    struct buffer from = buffer_of(bench, keys, segments.length * bytes), to = buffer_of(bench, NULL, total * bytes);
    uint32_t split = total / 3;
    assert_ok(bench->context, compaction_gather(&bench->primitives, &segments, from, split, total - split, to, split));
    assert_ok(bench->context, compaction_gather(&bench->primitives, &segments, from, 0, split, to, 0));
    assert_buffer_holds(bench, &to, expected);
    buffer_release(bench->primitives.device, &from);
    buffer_release(bench->primitives.device, &segments.starts);
    free(keys);
    free(expected);
}
