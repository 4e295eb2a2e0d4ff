/* From cursors to pixels: picks a view, holds its camera steady over the frames, and captions them. */
#ifndef NDLIFE_RENDER_PICTURE_H
#define NDLIFE_RENDER_PICTURE_H

#include "render/plane.h"
#include "render/sheet.h"
#include "render/space.h"

enum view { VIEW_AUTO, VIEW_FLAT, VIEW_CUBES, VIEW_SLICES };

/* What the user chose. */
struct style {
    unsigned width, height; /* 0 to fit the drawing */
    enum view view;
    unsigned axes[3], axis_count;
    double azimuth, elevation;
    bool is_bare, has_caption;
    struct label caption;
    double frames_a_second;
};

/* One frame's cells, and what is said of them. */
struct subject {
    const struct box *window;
    const struct summary *summary; /* of the cells in the window */
    ndlife_cursor *cursor;
    const char *rule, *population; /* of the whole world */
    uint64_t generation;
};

struct picture {
    struct style style;
    struct summary survey; /* the bounds of all rehearsed frames, and their largest population */
    enum { UNREHEARSED, SURVEYING, MEASURING, PLANNED } stage;

    struct scene scene;
    enum view view;
    union {
        struct plane plane;
        struct space space;
        struct sheet sheet;
    };
    int left, top; /* of the view */
    struct canvas canvas;
};

void picture_start(struct picture *picture, ndlife_context *context, unsigned dims);
void picture_free(struct picture *picture);
/* Whether the view and the axes suit each other and the world. */
ndlife_status picture_check(const struct picture *picture, const struct style *style);

/* The least that the picture will take, whatever cells it shows. */
struct picture_cost {
    size_t pixels;
    size_t drawing_bytes; /* held beside the canvas while a frame is drawn */
};
struct picture_cost picture_least_cost(const struct picture *picture, const struct box *window);

/* Ends a rehearsal, if one was begun, and begins another if the camera needs it. The first finds the bounds, and the
 * second the range of the shading. */
bool picture_next_rehearsal(struct picture *picture, const struct box *window);
ndlife_status picture_rehearse(struct picture *picture, const struct subject *subject);
/* Paints the canvas. Without a rehearsal, the first frame sets the camera. */
ndlife_status picture_draw(struct picture *picture, const struct subject *subject);

#endif
