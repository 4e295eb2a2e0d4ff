#include "engines/cl_sort/scan.h"

#include "base/memory.h"
#include "kernel_sources.h"
#include "opencl/profile.h"

#include <stddef.h>

enum {
    QUERY_GROUP = 256,
    GROUPS_PER_UNIT = 16,
    GPU_KEYS_PER_ITEM = 32,      /* fewer, and a group's reduction would dominate */
    CPU_KEYS_PER_ITEM = 1 << 16, /* fewer, and waking a thread would */
    MOST_PIECE_KEYS = 1 << 30,
    MOST_ARGUMENTS = 13,
};

_Static_assert((int)KEY_REQUEST_AXES == (int)ENGINE_MAX_DIMS, "a request holds every axis");

static void set_spans(struct key_request_axis *axis, const struct key_layout *layout, const struct span_starts *from,
                      const struct span_starts *to) {
    axis->from = (uint64_t)(from->starts - layout->tables);
    axis->to = (uint64_t)(to->starts - layout->tables);
    axis->buckets = (uint64_t)(from->buckets - layout->tables);
    axis->last_bucket = from->last_bucket;
    axis->bucket_shift = from->shift;
}

struct key_request key_request_for(const struct key_layout *layout, enum key_filter filter, const struct box *box) {
    struct key_box fields = key_layout_box(layout, box ? box : &whole_lattice);
    if (filter == KEEP_INSIDE && (!box || box_covers(box, layout->dims, &whole_lattice))) filter = KEEP_ALL;
    struct key_request request = {.dims = layout->dims,
                                  .key_bytes = layout->key_bytes,
                                  .decay_bits = layout->decay_bits,
                                  .margin = layout->margin,
                                  .filter = filter};
    for (unsigned a = 0; a < layout->dims; a++) {
        const struct axis_layout *axis = &layout->axes[a];
        request.axes[a] = (struct key_request_axis){
            .shift = axis->shift, .bits = axis->bits, .low = fields.low[a], .length = fields.length[a]};
        set_spans(&request.axes[a], layout, &axis->values, &axis->coordinates);
    }
    return request;
}

struct key_request key_request_to_pack(const struct key_layout *layout) {
    struct key_request request = key_request_for(layout, KEEP_ALL, NULL);
    for (unsigned a = 0; a < layout->dims; a++)
        set_spans(&request.axes[a], layout, &layout->axes[a].coordinates, &layout->axes[a].values);
    return request;
}

/* An element gives at most `keys_an_element` keys. */
static ndlife_status open_scan(struct device_scan *scan, const struct key_request *request, uint64_t elements,
                               size_t keys_an_element) {
    struct device *device = scan->device;
    TRY(program_build(device, "", key_query_source, QUERY_GROUP, &scan->program));
    size_t per_item = device->gpu_shape ? GPU_KEYS_PER_ITEM : CPU_KEYS_PER_ITEM;
    scan->key_work_bytes = request->dims * sizeof(uint64_t);
    size_t piece_keys = MIN(device->pace_bytes / scan->key_work_bytes, MOST_PIECE_KEYS);
    size_t group_bytes = MAX(scan->results_a_group, 1) * sizeof *scan->host_results;
    scan->elements_a_group = DIVIDE_UP(per_item, keys_an_element) * program_group_size(scan->program);
    scan->most_groups = MIN((size_t)device->compute_units * GROUPS_PER_UNIT, device->max_buffer_bytes / group_bytes);
    scan->most_groups = MAX(MIN(scan->most_groups, DIVIDE_UP(elements, scan->elements_a_group)), 1);
    scan->elements_a_piece = MIN(scan->most_groups * scan->elements_a_group, piece_keys / keys_an_element + 1);

    scan->host_results = memory_new(device->context, scan->most_groups, group_bytes);
    if (!scan->host_results) return NDLIFE_OUT_OF_MEMORY;
    TRY(buffer_create(device, scan->most_groups * group_bytes, &scan->results));
    TRY(buffer_create(device, offsetof(struct key_request, axes) + request->dims * sizeof *request->axes,
                      &scan->request));
    return buffer_write(device, scan->request, 0, scan->request.bytes, request);
}

ndlife_status scan_open_keys(struct device_scan *scan, const struct live_array *live, const struct key_request *request,
                             size_t results_a_group) {
    *scan = (struct device_scan){.device = live->device, .live = live, .results_a_group = results_a_group};
    return open_scan(scan, request, live->count, 1);
}

ndlife_status scan_open_soup(struct device_scan *scan, struct device *device, const struct key_request *request,
                             uint64_t segments) {
    *scan = (struct device_scan){.device = device, .segments = segments, .results_a_group = 1};
    return open_scan(scan, request, segments, MIN(request->axes[0].soup_size, SOUP_SEGMENT));
}

void scan_close(struct device_scan *scan) {
    if (!scan->device) return;
    buffer_release(scan->device, &scan->request);
    buffer_release(scan->device, &scan->results);
    memory_free(scan->device->context, scan->host_results);
    *scan = (struct device_scan){0};
}

void scan_rewind(struct device_scan *scan) {
    scan->page = scan->first = scan->count = 0;
}

bool scan_next_piece(struct device_scan *scan) {
    const struct live_array *live = scan->live;
    uint64_t end = scan->segments;
    scan->first += scan->count;
    if (live) {
        for (; scan->page < live->page_count && scan->first == live->pages[scan->page].count; scan->page++)
            scan->first = 0;
        end = scan->page < live->page_count ? live->pages[scan->page].count : 0;
    }
    scan->count = (uint32_t)MIN(end - scan->first, scan->elements_a_piece);
    scan->groups = (uint32_t)DIVIDE_UP(scan->count, scan->elements_a_group);
    return scan->count != 0;
}

static ndlife_status launch(const struct device_scan *scan, const char *kernel, const struct argument *more,
                            size_t more_count) {
    struct argument arguments[MOST_ARGUMENTS] = {ARG_BUFFER(scan->request), ARG_U64(scan->first), ARG_U32(scan->count),
                                                 ARG_U32(scan->groups), ARG_BUFFER(scan->results)};
    size_t count = 5;
    if (scan->live) {
        arguments[count++] = ARG_BUFFER(scan->live->pages[scan->page].keys);
        profile_add_bytes(scan->device, scan->count * scan->live->key_bytes);
    }
    for (size_t i = 0; i < more_count; i++) arguments[count++] = more[i];
    return program_launch(scan->program, kernel, scan->groups, arguments, count);
}

ndlife_status scan_queue(const struct device_scan *scan, const char *kernel, const struct argument *more,
                         size_t more_count) {
    TRY(device_pace(scan->device, scan->count * scan->key_work_bytes));
    return launch(scan, kernel, more, more_count);
}

ndlife_status scan_reduce(struct device_scan *scan, const char *kernel, const struct argument *more,
                          size_t more_count) {
    TRY(context_check_cancel(scan->device->context));
    TRY(launch(scan, kernel, more, more_count));
    if (!scan->results_a_group) return device_finish(scan->device);
    size_t bytes = scan->groups * scan->results_a_group * sizeof *scan->host_results;
    return buffer_read(scan->device, scan->results, 0, bytes, scan->host_results);
}

uint64_t scan_sum(const struct device_scan *scan) {
    uint64_t sum = 0;
    for (size_t group = 0; group < scan->groups; group++) sum += scan->host_results[group];
    return sum;
}

ndlife_status scan_count(struct device_scan *scan, uint32_t *total) {
    TRY(scan_reduce(scan, scan->live ? "count_keys" : "count_soup", NULL, 0));
    *total = (uint32_t)scan_sum(scan);
    return NDLIFE_OK;
}

ndlife_status scan_write(const struct device_scan *scan, uint32_t first, uint32_t count, struct buffer to,
                         uint32_t at) {
    const struct argument output[] = {ARG_U32(first), ARG_U32(count), ARG_BUFFER(to), ARG_U32(at)};
    return launch(scan, scan->live ? "write_keys" : "write_soup", output, COUNT_OF(output));
}

static ndlife_status write_piece(const void *scan, uint32_t first, uint32_t count, struct buffer to, uint32_t at) {
    return scan_write(scan, first, count, to, at);
}

ndlife_status scan_append(struct device_scan *scan, size_t expected, struct live_array *to) {
    while (scan_next_piece(scan)) {
        uint32_t total;
        TRY(scan_count(scan, &total));
        size_t wanted = to->count < expected ? expected - to->count : to->count / 8;
        TRY(live_array_append(to, total, wanted, SIZE_MAX, write_piece, scan));
    }
    return device_finish(scan->device);
}

ndlife_status scan_filter(const struct live_array *from, const struct key_request *request, size_t expected,
                          struct live_array *to) {
    struct device_scan scan;
    ndlife_status status = scan_open_keys(&scan, from, request, 1);
    if (!status) status = scan_append(&scan, expected, to);
    scan_close(&scan);
    return status;
}
