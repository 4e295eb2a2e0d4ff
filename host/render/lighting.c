/* From a depth buffer to colours. Hue shows a cube's tone, or else its height. A face's direction, ambient
 * occlusion and distance each dim it. The cubes cast a shadow on the floor. */
#include "render/lighting.h"

#include "base/pool.h"
#include "render/colouring.h"
#include "render/depth_buffer.h"

#include <math.h>

enum { PROBES = 6, BAND_ROWS = 256 };

struct lighting {
    const struct depth_buffer *buffer;
    struct canvas *canvas;
    int left, top;
    int first_row; /* of the band being lit */
    struct face {
        double normal[3]; /* across, down and near */
        double brightness;
    } faces[3];
    /* A coordinate in the box is the dot product of a sample's offset from the origin with one of these. */
    double to_box[3][3];
    /* The same for the point of the floor behind a sample, with 1 as the third part of the offset. */
    double to_floor[2][3];
    double dimming[3];   /* with distance, for each bin along an axis */
    double edge_dimming; /* how much the edges of a cube are dimmed */
    double probe_radius; /* in samples */
    /* Offsets at which occlusion is tested. Each sample of a pixel has its own, which smooths the result. */
    struct probe {
        int x, y;
    } probes[SAMPLES * SAMPLES][PROBES];
};

static double nearness_of(float sample) {
    return (double)((int)sample >> 2) / DEPTH_STEPS;
}

/* From 0 for none to 1 for full: how steeply the surface nearby rises above the plane of this face. */
static double occlusion_at(const struct lighting *lighting, int x, int y, float sample) {
    const struct depth_buffer *buffer = lighting->buffer;
    const double *normal = lighting->faces[(int)sample & 3].normal;
    double sum = 0;
    const struct probe *probes = lighting->probes[y % SAMPLES * SAMPLES + x % SAMPLES];
    for (const struct probe *probe = probes; probe < probes + PROBES; probe++) {
        int column = x + probe->x, row = y + probe->y;
        if (column < 0 || row < 0 || column >= buffer->width || row >= buffer->height) continue;
        float other = buffer->samples[(ptrdiff_t)row * buffer->width + column];
        if (other <= 0) continue;
        double offset[] = {probe->x, probe->y, nearness_of(other) - nearness_of(sample)};
        double rise = dot(offset, normal) - 1;
        if (rise <= 0) continue;
        float nearby = 1 / sqrtf((float)dot(offset, offset));
        sum += rise * nearby * MIN(1, 4 * lighting->probe_radius * nearby);
    }
    return sum / PROBES;
}

static struct colour cube_colour(const struct lighting *lighting, int x, int y, float sample) {
    const struct depth_buffer *buffer = lighting->buffer;
    const struct cube_view *view = buffer->view;
    unsigned face = (unsigned)sample & 3;
    double seen[] = {x + 0.5 - buffer->origin[0], y + 0.5 - buffer->origin[1], nearness_of(sample) - buffer->origin[2]};
    double to_edge = 1, centred[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        double position = dot(seen, lighting->to_box[axis]) - (axis == face ? copysign(0.5, view->near[face]) : 0);
        double middle = (int)position + 0.5;
        to_edge = MIN(to_edge, 0.5 - fabs(position - middle));
        centred[axis] = middle - view->scales[axis].bins / 2.0;
    }
    double on_edge = MAX(0, MIN(1, buffer->scene->line * SAMPLES * 0.6 + 0.5 - to_edge * buffer->side));
    double brightness = lighting->faces[face].brightness * (1 - lighting->edge_dimming * on_edge) *
                        MIN(1, 0.97 - dot(centred, lighting->dimming)) *
                        (1 - 0.85 * occlusion_at(lighting, x, y, sample));
    double height = 0.5 + centred[2] / view->scales[2].bins;
    const struct theme *theme = lighting->canvas->theme;
    float hue = buffer->tones ? hue_of_tone(buffer->scene, theme, buffer->tones[(ptrdiff_t)y * buffer->width + x])
                              : theme_hue_of_level(theme, height);
    return colour_dimmed(theme_ramp(theme, CUBE_RAMP * hue), (float)brightness);
}

static bool is_in_shadow(const struct lighting *lighting, int x, int y) {
    const struct depth_buffer *buffer = lighting->buffer;
    const struct cube_view *view = buffer->view;
    double seen[] = {x + 0.5 - buffer->origin[0], y + 0.5 - buffer->origin[1], 1};
    double across = dot(seen, lighting->to_floor[0]), along = dot(seen, lighting->to_floor[1]);
    return across > 0 && along > 0 && across < view->scales[0].bins && along < view->scales[1].bins &&
           buffer->footprint[(size_t)along * (size_t)view->scales[0].bins + (size_t)across];
}

static void light_row(void *job, size_t task, unsigned worker) {
    (void)worker;
    const struct lighting *lighting = job;
    const struct depth_buffer *buffer = lighting->buffer;
    const struct theme *theme = lighting->canvas->theme;
    int row = lighting->first_row + (int)task;
    for (int column = 0; column < buffer->view->outline.width; column++) {
        struct colour *pixel = canvas_at(lighting->canvas, lighting->left + column, lighting->top + row);
        unsigned red = 0, green = 0, blue = 0, count = SAMPLES * SAMPLES;
        for (int i = 0; i < SAMPLES * SAMPLES; i++) {
            int x = BORDER + column * SAMPLES + i % SAMPLES, y = BORDER + row * SAMPLES + i / SAMPLES;
            float sample = buffer->samples[(ptrdiff_t)y * buffer->width + x];
            struct colour colour = sample > 0 ? cube_colour(lighting, x, y, sample)
                                   : is_in_shadow(lighting, x, y)
                                       ? colour_between(*pixel, theme->shadow, theme->shadow_opacity)
                                       : *pixel;
            red += colour.red;
            green += colour.green;
            blue += colour.blue;
        }
        *pixel = (struct colour){(uint8_t)(red / count), (uint8_t)(green / count), (uint8_t)(blue / count)};
    }
}

/* The light moves with the camera: it is above the viewer, and to the left. */
static void prepare_axis(struct lighting *lighting, unsigned axis) {
    const struct depth_buffer *buffer = lighting->buffer;
    const struct cube_view *view = buffer->view;
    double seen[] = {view->right[axis], view->down[axis], view->near[axis]};
    struct face *face = &lighting->faces[axis];
    for (unsigned i = 0; i < 3; i++) {
        face->normal[i] = copysign(1, seen[2]) * seen[i];
        lighting->to_box[axis][i] = seen[i] / buffer->side;
    }
    face->brightness = fmin(1, 0.6 + 0.48 * fmax(0, dot(face->normal, (double[]){-0.36, -0.66, 0.66})));
    lighting->dimming[axis] = -0.38 * seen[2] / cube_view_extent(view, view->near);
    bool shows_floor = buffer->scene->em > 0 && fabs(view->near[2]) > 0.01;
    if (axis == 2 || !shows_floor) return;
    double slope = seen[2] / view->near[2];
    lighting->to_floor[axis][0] = (seen[0] - slope * view->right[2]) / buffer->side;
    lighting->to_floor[axis][1] = (seen[1] - slope * view->down[2]) / buffer->side;
    lighting->to_floor[axis][2] = slope * cube_view_wall(view, 2);
}

static ndlife_status light_buffer(const struct depth_buffer *buffer, struct canvas *canvas, int left, int top) {
    const struct cube_view *view = buffer->view;
    ndlife_context *context = buffer->scene->context;
    double least_radius = MAX(buffer->width, buffer->height) / 70.0;
    struct lighting lighting = {.buffer = buffer,
                                .canvas = canvas,
                                .left = left,
                                .top = top,
                                .edge_dimming = 0.3 * fmax(0, fmin(1, (view->side / buffer->scene->line - 4) / 12)),
                                .probe_radius = fmax(least_radius, fmin(0.5 * buffer->side, 2 * least_radius))};
    for (unsigned axis = 0; axis < 3; axis++) prepare_axis(&lighting, axis);
    /* A golden-angle spiral spreads the probes over a disc. */
    for (int i = 0; i < SAMPLES * SAMPLES * PROBES; i++) {
        double radius = lighting.probe_radius * (i + 1) / (SAMPLES * SAMPLES * PROBES),
               angle = i * M_PI * (3 - sqrt(5));
        lighting.probes[i / PROBES][i % PROBES] =
            (struct probe){(int)lround(radius * cos(angle)), (int)lround(radius * sin(angle))};
    }
    for (; lighting.first_row < view->outline.height; lighting.first_row += BAND_ROWS) {
        TRY(context_check_cancel(context));
        pool_run(context, (size_t)MIN(BAND_ROWS, view->outline.height - lighting.first_row), light_row, &lighting);
    }
    return NDLIFE_OK;
}

ndlife_status draw_lit_cubes(const struct cube_view *view, const struct scene *scene,
                             const struct frame_content *content, struct canvas *canvas, int left, int top) {
    struct depth_buffer buffer;
    ndlife_status status = depth_buffer_build(&buffer, view, scene, content);
    if (!status) status = light_buffer(&buffer, canvas, left + view->outline.left, top + view->outline.top);
    depth_buffer_free(&buffer);
    return status;
}
