#include "engines/cl_sort/query.h"

#include "engines/cl_sort/scan.h"
#include "opencl/profile.h"

ndlife_status device_keys_upload_tables(struct device_keys keys) {
    struct device *device = keys.live->device;
    size_t bytes = keys.layout->table_words * sizeof *keys.layout->tables;
    if (keys.tables->memory) return NDLIFE_OK;
    if (device->shares_host_memory && bytes <= device->max_buffer_bytes)
        return buffer_borrow(device, keys.layout->tables, bytes, keys.tables);
    TRY(buffer_create(device, bytes, keys.tables));
    ndlife_status status = buffer_write(device, *keys.tables, 0, bytes, keys.layout->tables);
    if (status) buffer_release(device, keys.tables);
    return status;
}

/* A kernel of kernels/key_query/reduce.h, and how its results combine. */
struct reduction {
    const char *kernel;
    size_t results_a_group;
    bool takes_least; /* and not the sum */
    struct argument more[2];
    size_t more_count;
};

static ndlife_status reduce(struct device_keys keys, const struct key_request *request,
                            const struct reduction *reduction, uint64_t *totals) {
    size_t width = reduction->results_a_group;
    for (size_t i = 0; i < width; i++) totals[i] = reduction->takes_least ? UINT64_MAX : 0;
    struct device_scan scan;
    ndlife_status status = scan_open_keys(&scan, keys.live, request, width);
    while (!status && scan_next_piece(&scan)) {
        status = scan_reduce(&scan, reduction->kernel, reduction->more, reduction->more_count);
        for (size_t i = 0; !status && i < scan.groups * width; i++) {
            uint64_t result = scan.host_results[i], *total = &totals[i % width];
            *total = reduction->takes_least ? MIN(*total, result) : *total + result;
        }
    }
    scan_close(&scan);
    return status;
}

static struct key_request begin_query(struct device_keys keys, const struct box *box) {
    profile_enter(keys.live->device, STAGE_QUERY);
    return key_request_for(keys.layout, KEEP_INSIDE, box);
}

ndlife_status device_keys_count(struct device_keys keys, const struct box *box, uint64_t *count) {
    struct key_request request = begin_query(keys, box);
    return reduce(keys, &request, &(struct reduction){.kernel = "count_keys", .results_a_group = 1}, count);
}

ndlife_status device_keys_bounds(struct device_keys keys, const struct box *box, struct box *bounds) {
    struct key_request request = begin_query(keys, box);
    uint64_t least[2 * ENGINE_MAX_DIMS] = {0};
    struct reduction reduction = {.kernel = "bound_keys", .results_a_group = 2 * request.dims, .takes_least = true};
    TRY(reduce(keys, &request, &reduction, least));
    *bounds = empty_box;
    for (size_t axis = 0; least[0] != UINT64_MAX && axis < request.dims; axis++) {
        bounds->min[axis] = key_layout_coordinate(keys.layout, (unsigned)axis, least[2 * axis]);
        bounds->max[axis] = key_layout_coordinate(keys.layout, (unsigned)axis, ~least[2 * axis + 1]);
    }
    return NDLIFE_OK;
}

ndlife_status device_keys_digest(struct device_keys keys, const struct box *box, uint64_t *digest) {
    struct key_request request = begin_query(keys, box);
    TRY(device_keys_upload_tables(keys));
    return reduce(keys, &request, &(struct reduction){"digest_keys", 1, false, {ARG_BUFFER(*keys.tables)}, 1}, digest);
}

ndlife_status device_keys_bin(struct device_keys keys, const struct box *box, const struct density_grid *grid,
                              size_t bin_count, uint64_t *counts) {
    struct device *device = keys.live->device;
    struct key_request request = begin_query(keys, box);
    request.bins_by_decay = !grid;
    for (unsigned axis = 0; grid && axis < request.dims; axis++) {
        request.axes[axis].grid_min = (uint64_t)grid->box.min[axis];
        request.axes[axis].grid_side = grid->sides[axis];
        request.axes[axis].grid_stride = grid->strides[axis];
    }
    struct buffer bins;
    TRY(device_keys_upload_tables(keys));
    TRY(buffer_create(device, bin_count * sizeof *counts, &bins));
    struct reduction reduction = {"bin_keys", 0, false, {ARG_BUFFER(*keys.tables), ARG_BUFFER(bins)}, 2};
    ndlife_status status = buffer_write(device, bins, 0, bins.bytes, counts);
    if (!status) status = reduce(keys, &request, &reduction, NULL);
    if (!status) status = buffer_read(device, bins, 0, bins.bytes, counts);
    buffer_release(device, &bins);
    return status;
}

ndlife_status device_keys_keep(struct device_keys keys, const struct box *box, bool inside, struct live_array *to) {
    uint64_t count;
    TRY(device_keys_count(keys, box, &count));
    profile_enter(keys.live->device, STAGE_EDIT);
    struct key_request request = key_request_for(keys.layout, inside ? KEEP_INSIDE : KEEP_OUTSIDE, box);
    return scan_filter(keys.live, &request, inside ? count : keys.live->count - count, to);
}
