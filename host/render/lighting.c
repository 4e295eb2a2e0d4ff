/* From a relief to colours. Hue tells height; faces, hollows and distance each dim it; a shadow lies on the floor. */
#include "render/relief.h"

#include "base/pool.h"

#include <math.h>

enum { PROBES = 6, BAND_ROWS = 256 };

struct lighting {
    const struct relief *relief;
    struct canvas *canvas;
    int left, top;
    int first_row; /* of the band in hand */
    struct face {
        double normal[3]; /* across, down and near */
        double brightness;
    } faces[3];
    /* A coordinate in the box is the dot product of a sample's offset from the origin with one of these. */
    double to_box[3][3];
    /* So is that of the floor behind a sample, with 1 for the offset's nearness. */
    double to_floor[2][3];
    double dimming[3]; /* with distance, for each bin along an axis */
    double seam;       /* how much the edges of a cube are dimmed */
    double reach;      /* of the probes, in samples */
    /* Each sample of a pixel looks for what hems it in at other places, so a pixel sees four times as many. */
    struct probe {
        int x, y;
    } probes[SAMPLES * SAMPLES][PROBES];
};

static double nearness_of(float sample) {
    return (double)((int)sample >> 2) / DEPTH_STEPS;
}

/* From 0 in the open to 1 in a pit: how steeply the surface nearby rises above the plane of this face. */
static double enclosure_at(const struct lighting *lighting, int x, int y, float sample) {
    const struct relief *relief = lighting->relief;
    const double *normal = lighting->faces[(int)sample & 3].normal;
    double sum = 0;
    const struct probe *probes = lighting->probes[y % SAMPLES * SAMPLES + x % SAMPLES];
    for (const struct probe *probe = probes; probe < probes + PROBES; probe++) {
        int column = x + probe->x, row = y + probe->y;
        if (column < 0 || row < 0 || column >= relief->width || row >= relief->height) continue;
        float other = relief->samples[(ptrdiff_t)row * relief->width + column];
        if (other <= 0) continue;
        double offset[] = {probe->x, probe->y, nearness_of(other) - nearness_of(sample)};
        double rise = dot(offset, normal) - 1;
        if (rise <= 0) continue;
        float nearby = 1 / sqrtf((float)dot(offset, offset));
        sum += rise * nearby * MIN(1, 4 * lighting->reach * nearby);
    }
    return sum / PROBES;
}

static struct colour cube_colour(const struct lighting *lighting, int x, int y, float sample) {
    const struct relief *relief = lighting->relief;
    const struct space *space = relief->space;
    unsigned face = (unsigned)sample & 3;
    double seen[] = {x + 0.5 - relief->origin[0], y + 0.5 - relief->origin[1], nearness_of(sample) - relief->origin[2]};
    double to_edge = 1, centred[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        double place = dot(seen, lighting->to_box[axis]) - (axis == face ? copysign(0.5, space->near[face]) : 0);
        double middle = (int)place + 0.5;
        to_edge = MIN(to_edge, 0.5 - fabs(place - middle));
        centred[axis] = middle - space->scales[axis].bins / 2.0;
    }
    double on_seam = MAX(0, MIN(1, relief->scene->line * SAMPLES * 0.6 + 0.5 - to_edge * relief->side));
    double brightness = lighting->faces[face].brightness * (1 - lighting->seam * on_seam) *
                        MIN(1, 0.97 - dot(centred, lighting->dimming)) *
                        (1 - 0.85 * enclosure_at(lighting, x, y, sample));
    double height = 0.5 + centred[2] / space->scales[2].bins;
    return colour_dimmed(colour_ramp(CUBE_RAMP * (float)(1 - height)), (float)brightness);
}

static bool is_in_shadow(const struct lighting *lighting, int x, int y) {
    const struct relief *relief = lighting->relief;
    const struct space *space = relief->space;
    double seen[] = {x + 0.5 - relief->origin[0], y + 0.5 - relief->origin[1], 1};
    double across = dot(seen, lighting->to_floor[0]), along = dot(seen, lighting->to_floor[1]);
    return across > 0 && along > 0 && across < space->scales[0].bins && along < space->scales[1].bins &&
           relief->footprint[(size_t)along * (size_t)space->scales[0].bins + (size_t)across];
}

static void light_row(void *job, size_t task, unsigned worker) {
    (void)worker;
    const struct lighting *lighting = job;
    const struct relief *relief = lighting->relief;
    int row = lighting->first_row + (int)task;
    for (int column = 0; column < relief->space->outline.width; column++) {
        struct colour *pixel = canvas_at(lighting->canvas, lighting->left + column, lighting->top + row);
        unsigned red = 0, green = 0, blue = 0, count = SAMPLES * SAMPLES;
        for (int i = 0; i < SAMPLES * SAMPLES; i++) {
            int x = BORDER + column * SAMPLES + i % SAMPLES, y = BORDER + row * SAMPLES + i / SAMPLES;
            float sample = relief->samples[(ptrdiff_t)y * relief->width + x];
            struct colour colour = sample > 0                     ? cube_colour(lighting, x, y, sample)
                                   : is_in_shadow(lighting, x, y) ? colour_between(*pixel, INK, 0.13F)
                                                                  : *pixel;
            red += colour.red;
            green += colour.green;
            blue += colour.blue;
        }
        *pixel = (struct colour){(uint8_t)(red / count), (uint8_t)(green / count), (uint8_t)(blue / count)};
    }
}

/* The lamp turns with the camera: it is above the eye, and to the left. */
static void study_axis(struct lighting *lighting, unsigned axis) {
    const struct relief *relief = lighting->relief;
    const struct space *space = relief->space;
    double seen[] = {space->right[axis], space->down[axis], space->near[axis]};
    struct face *face = &lighting->faces[axis];
    for (unsigned i = 0; i < 3; i++) {
        face->normal[i] = copysign(1, seen[2]) * seen[i];
        lighting->to_box[axis][i] = seen[i] / relief->side;
    }
    face->brightness = fmin(1, 0.6 + 0.48 * fmax(0, dot(face->normal, (double[]){-0.36, -0.66, 0.66})));
    lighting->dimming[axis] = -0.38 * seen[2] / space_extent(space, space->near);
    bool shows_floor = relief->scene->em > 0 && fabs(space->near[2]) > 0.01;
    if (axis == 2 || !shows_floor) return;
    double slope = seen[2] / space->near[2];
    lighting->to_floor[axis][0] = (seen[0] - slope * space->right[2]) / relief->side;
    lighting->to_floor[axis][1] = (seen[1] - slope * space->down[2]) / relief->side;
    lighting->to_floor[axis][2] = slope * space_wall(space, 2);
}

ndlife_status relief_light(const struct relief *relief, struct canvas *canvas, int left, int top) {
    const struct space *space = relief->space;
    ndlife_context *context = relief->scene->context;
    double least_reach = MAX(relief->width, relief->height) / 70.0;
    struct lighting lighting = {.relief = relief,
                                .canvas = canvas,
                                .left = left,
                                .top = top,
                                .seam = 0.3 * fmax(0, fmin(1, (space->side / relief->scene->line - 4) / 12)),
                                .reach = fmax(least_reach, fmin(0.5 * relief->side, 2 * least_reach))};
    for (unsigned axis = 0; axis < 3; axis++) study_axis(&lighting, axis);
    /* A sunflower's spiral covers a disc evenly. */
    for (int i = 0; i < SAMPLES * SAMPLES * PROBES; i++) {
        double radius = lighting.reach * (i + 1) / (SAMPLES * SAMPLES * PROBES), angle = i * M_PI * (3 - sqrt(5));
        lighting.probes[i / PROBES][i % PROBES] =
            (struct probe){(int)lround(radius * cos(angle)), (int)lround(radius * sin(angle))};
    }
    for (; lighting.first_row < space->outline.height; lighting.first_row += BAND_ROWS) {
        TRY(context_check_cancel(context));
        pool_run(context, (size_t)MIN(BAND_ROWS, space->outline.height - lighting.first_row), light_row, &lighting);
    }
    return NDLIFE_OK;
}
