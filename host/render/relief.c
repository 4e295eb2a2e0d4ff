/* Without perspective all cubes look alike, so one is traced, and stamped for each cell. The result is a maximum, and
 * so does not depend on the order of the cells. */
#include "render/relief.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { LANES = 4, MOST_PHASES = 16 };

/* The sample of a ray that passes so far from the centre of a cube with this half side. */
static float trace_cube(const struct space *space, double across, double down, double half) {
    double entry = INFINITY, exit = -INFINITY;
    unsigned face = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        double offset = across * space->right[axis] + down * space->down[axis], slope = space->near[axis];
        if (fabs(slope) < 1e-9) slope = 1e-9;
        double middle = -offset / slope, reach = half / fabs(slope);
        if (middle + reach < entry) face = axis;
        entry = fmin(entry, middle + reach);
        exit = fmax(exit, middle - reach);
    }
    return entry >= exit ? (float)(4 * round(entry * DEPTH_STEPS) + face) : -INFINITY;
}

static double cube_extent(const double direction[3]) {
    return fabs(direction[0]) + fabs(direction[1]) + fabs(direction[2]);
}

/* Cubes are swollen by the error of rounding to a phase, so that no crack opens between them. */
static ndlife_status make_sprites(struct relief *relief) {
    const struct space *space = relief->space;
    int phases = relief->phases = (int)fmax(1, fmin(MOST_PHASES, 256 / relief->side));
    double side = relief->side + 1.0 / phases;
    int width = relief->sprite_width = DIVIDE_UP((int)ceil(side * cube_extent(space->right)), LANES) * LANES;
    int height = relief->sprite_height = (int)ceil(side * cube_extent(space->down));
    float *sample = relief->sprites =
        memory_new(relief->scene->context, (size_t)(phases * phases * width) * (size_t)height, sizeof *sample);
    if (!sample) return NDLIFE_OUT_OF_MEMORY;
    for (int phase = 0; phase < phases * phases; phase++) {
        int column = phase % phases, row = phase / phases;
        double centre_x = (width - 2) / 2.0 + (column + 0.5) / phases;
        double centre_y = (height - 2) / 2.0 + (row + 0.5) / phases;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) *sample++ = trace_cube(space, x - centre_x, y - centre_y, side / 2);
    }
    return NDLIFE_OK;
}

static void stamp(float *restrict samples, int stride, const float *restrict sprite, int width, int height,
                  float nearness) {
    for (int y = 0; y < height; y++, samples += stride, sprite += width) {
        for (int x = 0; x < width; x += LANES) {
            float lanes[LANES];
            for (int lane = 0; lane < LANES; lane++) lanes[lane] = MAX(samples[x + lane], sprite[x + lane] + nearness);
            memcpy(samples + x, lanes, sizeof lanes);
        }
    }
}

static ndlife_status stamp_cells(void *user, const int64_t *cells, size_t count) {
    struct relief relief = *(struct relief *)user;
    const struct space *space = relief.space;
    unsigned dims = relief.scene->dims;
    /* Where the sprite of the box's first bin would have its corner. */
    const double half[] = {0.5, 0.5, 0.5};
    double left = relief.origin[0] + relief.side * dot(space->right, half) - (relief.sprite_width - 1) / 2.0;
    double top = relief.origin[1] + relief.side * dot(space->down, half) - (relief.sprite_height - 1) / 2.0;
    double nearness = relief.origin[2] + relief.side * dot(space->near, half);
    int last[] = {-1, -1, -1};
    for (const int64_t *cell = cells; cell < cells + count * dims; cell += dims) {
        int bins[] = {scale_bin(&space->scales[0], cell), scale_bin(&space->scales[1], cell),
                      scale_bin(&space->scales[2], cell)};
        if ((bins[0] | bins[1] | bins[2]) < 0 || (bins[0] == last[0] && bins[1] == last[1] && bins[2] == last[2]))
            continue;
        memcpy(last, bins, sizeof last);
        relief.footprint[(size_t)bins[1] * (size_t)space->scales[0].bins + (size_t)bins[0]] = true;
        double place[] = {bins[0] * relief.side, bins[1] * relief.side, bins[2] * relief.side};
        double x = left + dot(space->right, place), y = top + dot(space->down, place);
        int column = (int)x, row = (int)y, steps = (int)((nearness + dot(space->near, place)) * DEPTH_STEPS);
        int phase = (int)((y - row) * relief.phases) * relief.phases + (int)((x - column) * relief.phases);
        stamp(relief.samples + (ptrdiff_t)row * relief.width + column, relief.width,
              relief.sprites + (ptrdiff_t)phase * relief.sprite_width * relief.sprite_height, relief.sprite_width,
              relief.sprite_height, (float)(4 * steps));
    }
    return NDLIFE_OK;
}

size_t relief_least_bytes(const struct space *space) {
    return (size_t)space->outline.width * (size_t)space->outline.height * SAMPLES * SAMPLES * sizeof(float);
}

ndlife_status relief_build(struct relief *relief, const struct space *space, const struct scene *scene,
                           ndlife_cursor *cursor) {
    ndlife_context *context = scene->context;
    *relief = (struct relief){.space = space,
                              .scene = scene,
                              .width = SAMPLES * space->outline.width + 2 * BORDER,
                              .height = SAMPLES * space->outline.height + 2 * BORDER,
                              .side = SAMPLES * space->side,
                              .origin = {SAMPLES * space->origin.x + BORDER, SAMPLES * space->origin.y + BORDER}};
    relief->origin[2] = relief->side * space_extent(space, space->near) + BORDER;
    relief->samples = memory_new(context, (size_t)relief->width * (size_t)relief->height, sizeof *relief->samples);
    if (!relief->samples) return NDLIFE_OUT_OF_MEMORY;
    relief->footprint = memory_new(context, (size_t)space->scales[0].bins, (size_t)space->scales[1].bins);
    if (!relief->footprint) return NDLIFE_OUT_OF_MEMORY;
    TRY(make_sprites(relief));
    return cursor_drain(cursor, stamp_cells, relief);
}

void relief_free(struct relief *relief) {
    memory_free(relief->scene->context, relief->samples);
    memory_free(relief->scene->context, relief->footprint);
    memory_free(relief->scene->context, relief->sprites);
}
