/* From a relief to colours. Hue tells height; faces, hollows and distance each dim it; a shadow lies on the floor. */
#include "render/relief.h"

#include "base/pool.h"

#include <math.h>

enum { PROBES = 6 };

struct lighting {
    const struct relief *relief;
    struct canvas *canvas;
    int left, top;
    double faces[3]; /* brightness */
    double seam;     /* how much the edges of a cube are dimmed */
    double reach;    /* of the probes, in samples */
    /* Each sample of a pixel looks for what hems it in at other places, so a pixel sees four times as many. */
    struct probe {
        int x, y;
    } probes[SAMPLES * SAMPLES][PROBES];
};

static double nearness_of(float sample) {
    return (double)((int)sample >> 2) / DEPTH_STEPS;
}

/* In the box. */
static void place_of(const struct relief *relief, int x, int y, double nearness, double place[3]) {
    const struct space *space = relief->space;
    double seen[] = {x + 0.5 - relief->origin[0], y + 0.5 - relief->origin[1], nearness - relief->origin[2]};
    for (unsigned axis = 0; axis < 3; axis++)
        place[axis] = dot(seen, (double[]){space->right[axis], space->down[axis], space->near[axis]}) / relief->side;
}

/* From 0 in the open to 1 in a pit: how steeply the surface nearby rises above the plane of this face. */
static double enclosure_at(const struct lighting *lighting, int x, int y, float sample) {
    const struct relief *relief = lighting->relief;
    const struct space *space = relief->space;
    int face = (int)sample & 3;
    double sign = copysign(1, space->near[face]), sum = 0;
    double normal[] = {sign * space->right[face], sign * space->down[face], sign * space->near[face]};
    const struct probe *probes = lighting->probes[y % SAMPLES * SAMPLES + x % SAMPLES];
    for (const struct probe *probe = probes; probe < probes + PROBES; probe++) {
        int column = x + probe->x, row = y + probe->y;
        if (column < 0 || row < 0 || column >= relief->width || row >= relief->height) continue;
        float other = relief->samples[(ptrdiff_t)row * relief->width + column];
        if (other <= 0) continue;
        double offset[] = {probe->x, probe->y, nearness_of(other) - nearness_of(sample)};
        double rise = dot(offset, normal) - 1;
        if (rise <= 0) continue;
        double distance = sqrt(dot(offset, offset));
        sum += rise / distance * MIN(1, 4 * lighting->reach / distance);
    }
    return sum / PROBES;
}

static struct colour cube_colour(const struct lighting *lighting, int x, int y, float sample) {
    const struct relief *relief = lighting->relief;
    const struct space *space = relief->space;
    unsigned face = (unsigned)sample & 3;
    double place[3], to_edge = 1, centred[3];
    place_of(relief, x, y, nearness_of(sample), place);
    place[face] -= copysign(0.5, space->near[face]);
    for (unsigned axis = 0; axis < 3; axis++) {
        to_edge = MIN(to_edge, 0.5 - fabs(place[axis] - floor(place[axis]) - 0.5));
        centred[axis] = floor(place[axis]) + 0.5 - space->scales[axis].bins / 2.0;
    }
    double on_seam = MAX(0, MIN(1, relief->scene->line * SAMPLES * 0.6 + 0.5 - to_edge * relief->side));
    double distance = 0.5 - dot(centred, space->near) / space_extent(space, space->near);
    double brightness = lighting->faces[face] * (1 - lighting->seam * on_seam) * MIN(1, 1.16 - 0.38 * distance) *
                        (1 - 0.85 * enclosure_at(lighting, x, y, sample));
    double height = 0.5 + centred[2] / space->scales[2].bins;
    return colour_dimmed(colour_ramp(CUBE_RAMP * (float)(1 - height)), (float)brightness);
}

static bool is_in_shadow(const struct relief *relief, int x, int y) {
    const struct space *space = relief->space;
    if (relief->scene->em <= 0 || fabs(space->near[2]) < 0.01) return false;
    double place[3];
    place_of(relief, x, y, 0, place);
    double to_floor = (space_wall(space, 2) - place[2]) / space->near[2];
    double across = place[0] + to_floor * space->near[0], along = place[1] + to_floor * space->near[1];
    return across >= 0 && along >= 0 && across < space->scales[0].bins && along < space->scales[1].bins &&
           relief->footprint[(size_t)along * (size_t)space->scales[0].bins + (size_t)across];
}

static void light_row(void *job, size_t row, unsigned worker) {
    (void)worker;
    const struct lighting *lighting = job;
    const struct relief *relief = lighting->relief;
    for (int column = 0; column < relief->space->outline.width; column++) {
        struct colour *pixel = canvas_at(lighting->canvas, lighting->left + column, lighting->top + (int)row);
        unsigned red = 0, green = 0, blue = 0, count = SAMPLES * SAMPLES;
        for (int i = 0; i < SAMPLES * SAMPLES; i++) {
            int x = BORDER + column * SAMPLES + i % SAMPLES, y = BORDER + (int)row * SAMPLES + i / SAMPLES;
            float sample = relief->samples[(ptrdiff_t)y * relief->width + x];
            struct colour colour = sample > 0                   ? cube_colour(lighting, x, y, sample)
                                   : is_in_shadow(relief, x, y) ? colour_between(*pixel, INK, 0.13F)
                                                                : *pixel;
            red += colour.red;
            green += colour.green;
            blue += colour.blue;
        }
        *pixel = (struct colour){(uint8_t)(red / count), (uint8_t)(green / count), (uint8_t)(blue / count)};
    }
}

/* The lamp turns with the camera: it is above the eye, and to the left. */
static double face_brightness(const struct space *space, unsigned axis) {
    double normal[] = {space->right[axis], space->down[axis], space->near[axis]};
    double lit = copysign(1, normal[2]) * dot(normal, (double[]){-0.36, -0.66, 0.66});
    return fmin(1, 0.6 + 0.48 * fmax(lit, 0));
}

void relief_light(const struct relief *relief, struct canvas *canvas, int left, int top) {
    const struct space *space = relief->space;
    struct lighting lighting = {.relief = relief,
                                .canvas = canvas,
                                .left = left,
                                .top = top,
                                .seam = 0.3 * fmax(0, fmin(1, (space->side / relief->scene->line - 4) / 12)),
                                .reach = fmax(0.5 * relief->side, MAX(relief->width, relief->height) / 70.0)};
    for (unsigned axis = 0; axis < 3; axis++) lighting.faces[axis] = face_brightness(space, axis);
    /* A sunflower's spiral covers a disc evenly. */
    for (int i = 0; i < SAMPLES * SAMPLES * PROBES; i++) {
        double radius = lighting.reach * (i + 1) / (SAMPLES * SAMPLES * PROBES), angle = i * M_PI * (3 - sqrt(5));
        lighting.probes[i / PROBES][i % PROBES] =
            (struct probe){(int)lround(radius * cos(angle)), (int)lround(radius * sin(angle))};
    }
    pool_run(relief->scene->context, (size_t)space->outline.height, light_row, &lighting);
}
