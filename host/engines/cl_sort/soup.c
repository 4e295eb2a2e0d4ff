#include "engines/cl_sort/soup.h"

#include "engines/cl_sort/pipeline.h"
#include "engines/cl_sort/scan.h"
#include "opencl/profile.h"

#include <math.h>

enum { LEAST_POSITIONS = 1 << 12 };

ndlife_status device_soup_layout(ndlife_context *context, const struct rule *rule, const struct soup *soup,
                                 uint64_t horizon, struct key_layout **layout) {
    *layout = NULL;
    struct box bounds = soup_bounds(soup);
    double population = soup_population(soup);
    if (soup_volume(soup) * soup->copies < LEAST_POSITIONS || !(population >= 1)) return NDLIFE_OK;
    struct occupancy axes[ENGINE_MAX_DIMS] = {{0}};
    for (unsigned axis = 0; axis < soup->dims; axis++)
        axes[axis] = (struct occupancy){.first = biased(bounds.min[axis]), .last = biased(bounds.max[axis])};
    /* A soup has at most 2^44 cells, so a dense layout's keys fit the 64 bits that the kernels handle. */
    if (!key_layout_is_dense(rule, axes, (uint64_t)population, horizon)) return NDLIFE_OK;
    return key_layout_new(context, rule, axes, horizon, layout);
}

static struct key_request request_for(const struct soup *soup, const struct key_layout *layout) {
    struct key_request request = key_request_for(layout, KEEP_ALL, NULL);
    struct box bounds = soup_bounds(soup);
    request.seed = soup->seed;
    request.threshold = soup_threshold(soup);
    request.spread = soup->spread;
    request.corner_draws = soup_corner_draws(soup);
    request.rows_a_copy = soup_volume(soup) / soup->size[0];
    request.segments_a_row = DIVIDE_UP(soup->size[0], SOUP_SEGMENT);
    for (unsigned axis = 0; axis < soup->dims; axis++) {
        request.axes[axis].soup_size = soup->size[axis];
        request.axes[axis].low = (uint64_t)(bounds.min[axis] - soup->origin[axis]);
        request.axes[axis].length = (uint64_t)(bounds.max[axis] - bounds.min[axis]) + 1;
    }
    return request;
}

/* The live draws, repeats included, with six standard deviations to spare. */
static size_t likely_most_keys(const struct soup *soup) {
    double mean =
        soup->copies == 1 ? soup_population(soup) : (double)soup_volume(soup) * (double)soup->copies * soup->density;
    return (size_t)(mean + 6 * sqrt(mean)) + 1;
}

static ndlife_status draw_keys(const struct soup *soup, const struct key_layout *layout, struct live_array *to) {
    struct key_request request = request_for(soup, layout);
    struct device_scan scan;
    ndlife_status status =
        scan_open_soup(&scan, to->device, &request, soup->copies * request.rows_a_copy * request.segments_a_row);
    if (!status) status = scan_append(&scan, likely_most_keys(soup), to);
    scan_close(&scan);
    return status;
}

static ndlife_status sort_page(struct device *device, const struct key_layout *layout, struct page *page) {
    struct program *program;
    struct primitives primitives = {.device = device};
    struct buffer starts = {0}, spare = {0};
    TRY(pipeline_program(device, layout->key_bytes, &program));
    ndlife_status status = primitives_create(device, program, &primitives);
    if (!status) status = buffer_create(device, page->keys.bytes, &spare);
    if (!status) status = buffer_create(device, 2 * sizeof(uint32_t), &starts);
    if (!status) status = buffer_write(device, starts, 0, starts.bytes, (uint32_t[]){0, page->count});
    if (!status) {
        struct segments whole = segments_of(&primitives, starts, 1, page->count);
        status = radix_sort(&primitives, &whole, layout->key_bits, &page->keys, &spare);
    }
    buffer_release(device, &starts);
    buffer_release(device, &spare);
    primitives_release(&primitives);
    return status;
}

static ndlife_status exceeds_buffer(const struct device *device) {
    return FAIL(device->context, NDLIFE_OUT_OF_MEMORY, "out of memory: the soup exceeds a buffer of %s", device->name);
}

static ndlife_status merge_copies(const struct soup *soup, const struct key_layout *layout, struct live_array *drawn,
                                  struct live_array *live) {
    if (likely_most_keys(soup) > live_array_largest_page(drawn)) return exceeds_buffer(live->device);
    TRY(draw_keys(soup, layout, drawn));
    if (!drawn->count) return NDLIFE_OK;
    if (drawn->page_count > 1) return exceeds_buffer(live->device);
    TRY(sort_page(live->device, layout, drawn->pages));
    struct key_request request = key_request_for(layout, KEEP_DISTINCT, NULL);
    return scan_filter(drawn, &request, drawn->count, live);
}

ndlife_status device_soup_make(const struct soup *soup, const struct key_layout *layout, struct live_array *live) {
    profile_enter(live->device, STAGE_EDIT);
    if (soup->copies == 1) return draw_keys(soup, layout, live);
    struct live_array drawn = *live;
    ndlife_status status = merge_copies(soup, layout, &drawn, live);
    live_array_release(&drawn);
    return status;
}
