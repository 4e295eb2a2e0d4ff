/* Without perspective all cubes look alike, so one is ray-traced into a sprite, which is then drawn for each cell. Each
 * sample keeps a maximum, so the order of the cells does not matter. */
#include "render/depth_buffer.h"

#include "base/memory.h"
#include "render/colouring.h"
#include "render/marks.h"

#include <math.h>
#include <string.h>

enum { LANES = 4, MOST_PHASES = 16 };

/* Traces the ray that passes at this offset from a cube's centre. `half` is half the cube's side. */
static float trace_cube(const struct cube_view *view, double across, double down, double half) {
    double entry = INFINITY, exit = -INFINITY;
    unsigned face = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        double offset = across * view->right[axis] + down * view->down[axis], slope = view->near[axis];
        if (fabs(slope) < 1e-9) slope = 1e-9;
        double middle = -offset / slope, half_length = half / fabs(slope);
        if (middle + half_length < entry) face = axis;
        entry = fmin(entry, middle + half_length);
        exit = fmax(exit, middle - half_length);
    }
    return entry >= exit ? (float)(4 * round(entry * DEPTH_STEPS) + face) : -INFINITY;
}

static double cube_extent(const double direction[3]) {
    return fabs(direction[0]) + fabs(direction[1]) + fabs(direction[2]);
}

/* Cubes are enlarged by the error of rounding to a phase, so that no gap shows between them. */
static ndlife_status make_sprites(struct depth_buffer *buffer) {
    const struct cube_view *view = buffer->view;
    int phases = buffer->phases = (int)fmax(1, fmin(MOST_PHASES, 256 / buffer->side));
    double side = buffer->side + 1.0 / phases;
    int width = buffer->sprite_width = DIVIDE_UP((int)ceil(side * cube_extent(view->right)), LANES) * LANES;
    int height = buffer->sprite_height = (int)ceil(side * cube_extent(view->down));
    float *sample = buffer->sprites =
        memory_new(buffer->scene->context, (size_t)(phases * phases * width) * (size_t)height, sizeof *sample);
    if (!sample) return NDLIFE_OUT_OF_MEMORY;
    for (int phase = 0; phase < phases * phases; phase++) {
        int column = phase % phases, row = phase / phases;
        double centre_x = (width - 2) / 2.0 + (column + 0.5) / phases;
        double centre_y = (height - 2) / 2.0 + (row + 0.5) / phases;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) *sample++ = trace_cube(view, x - centre_x, y - centre_y, side / 2);
    }
    return NDLIFE_OK;
}

static void draw_sprite(float *restrict samples, int stride, const float *restrict sprite, int width, int height,
                        float nearness) {
    for (int y = 0; y < height; y++, samples += stride, sprite += width) {
        for (int x = 0; x < width; x += LANES) {
            float lanes[LANES];
            for (int lane = 0; lane < LANES; lane++) lanes[lane] = MAX(samples[x + lane], sprite[x + lane] + nearness);
            memcpy(samples + x, lanes, sizeof lanes);
        }
    }
}

/* Call before draw_sprite. Of cubes that are equally near, as those of one block are, the lowest tone shows. */
static void draw_tone(const struct depth_buffer *buffer, ptrdiff_t corner, const float *sprite, float nearness,
                      uint8_t tone) {
    for (int y = 0; y < buffer->sprite_height; y++, corner += buffer->width) {
        for (ptrdiff_t at = corner; at < corner + buffer->sprite_width; at++) {
            float sample = *sprite++ + nearness;
            if (sample > buffer->samples[at] || (sample == buffer->samples[at] && tone < buffer->tones[at]))
                buffer->tones[at] = tone;
        }
    }
}

static ndlife_status draw_cells(void *user, const struct marks *marks) {
    struct depth_buffer buffer = *(struct depth_buffer *)user;
    const struct cube_view *view = buffer.view;
    unsigned dims = buffer.scene->dims;
    /* Where the sprite of the box's first bin would have its corner. */
    const double half[] = {0.5, 0.5, 0.5};
    double left = buffer.origin[0] + buffer.side * dot(view->right, half) - (buffer.sprite_width - 1) / 2.0;
    double top = buffer.origin[1] + buffer.side * dot(view->down, half) - (buffer.sprite_height - 1) / 2.0;
    double nearness = buffer.origin[2] + buffer.side * dot(view->near, half);
    int last[] = {-1, -1, -1, 0}; /* the bins and the tone */
    for (size_t mark = 0; mark < marks->count; mark++) {
        const int64_t *cell = marks->positions + mark * dims;
        int bins[] = {scale_bin(&view->scales[0], cell), scale_bin(&view->scales[1], cell),
                      scale_bin(&view->scales[2], cell), colouring_tone(buffer.scene, cell, marks->states[mark])};
        if ((bins[0] | bins[1] | bins[2]) < 0 ||
            (bins[0] == last[0] && bins[1] == last[1] && bins[2] == last[2] && bins[3] >= last[3]))
            continue;
        memcpy(last, bins, sizeof last);
        buffer.footprint[(size_t)bins[1] * (size_t)view->scales[0].bins + (size_t)bins[0]] = true;
        double position[] = {bins[0] * buffer.side, bins[1] * buffer.side, bins[2] * buffer.side};
        double x = left + dot(view->right, position), y = top + dot(view->down, position);
        int column = (int)x, row = (int)y, steps = (int)((nearness + dot(view->near, position)) * DEPTH_STEPS);
        int phase = (int)((y - row) * buffer.phases) * buffer.phases + (int)((x - column) * buffer.phases);
        ptrdiff_t corner = (ptrdiff_t)row * buffer.width + column;
        const float *sprite = buffer.sprites + (ptrdiff_t)phase * buffer.sprite_width * buffer.sprite_height;
        if (buffer.tones) draw_tone(&buffer, corner, sprite, (float)(4 * steps), (uint8_t)bins[3]);
        draw_sprite(buffer.samples + corner, buffer.width, sprite, buffer.sprite_width, buffer.sprite_height,
                    (float)(4 * steps));
    }
    return NDLIFE_OK;
}

size_t depth_buffer_least_bytes(const struct cube_view *view) {
    return (size_t)view->outline.width * (size_t)view->outline.height * SAMPLES * SAMPLES * sizeof(float);
}

ndlife_status depth_buffer_build(struct depth_buffer *buffer, const struct cube_view *view, const struct scene *scene,
                                 const struct frame_content *content) {
    ndlife_context *context = scene->context;
    *buffer = (struct depth_buffer){.view = view,
                                    .scene = scene,
                                    .width = SAMPLES * view->outline.width + 2 * BORDER,
                                    .height = SAMPLES * view->outline.height + 2 * BORDER,
                                    .side = SAMPLES * view->side,
                                    .origin = {SAMPLES * view->origin.x + BORDER, SAMPLES * view->origin.y + BORDER}};
    buffer->origin[2] = buffer->side * cube_view_extent(view, view->near) + BORDER;
    buffer->samples = memory_new(context, (size_t)buffer->width * (size_t)buffer->height, sizeof *buffer->samples);
    if (!buffer->samples) return NDLIFE_OUT_OF_MEMORY;
    if (scene->dying_states || scene->colouring.kind != BY_DEFAULT) {
        buffer->tones = memory_new(context, (size_t)buffer->width, (size_t)buffer->height);
        if (!buffer->tones) return NDLIFE_OUT_OF_MEMORY;
    }
    buffer->footprint = memory_new(context, (size_t)view->scales[0].bins, (size_t)view->scales[1].bins);
    if (!buffer->footprint) return NDLIFE_OUT_OF_MEMORY;
    TRY(make_sprites(buffer));
    return marks_visit(content, scene, draw_cells, buffer);
}

void depth_buffer_free(struct depth_buffer *buffer) {
    memory_free(buffer->scene->context, buffer->samples);
    memory_free(buffer->scene->context, buffer->tones);
    memory_free(buffer->scene->context, buffer->footprint);
    memory_free(buffer->scene->context, buffer->sprites);
}
