/* From cursors to pixels: picks a view, keeps the same layout for all frames, and captions them. */
#ifndef NDLIFE_RENDER_PICTURE_H
#define NDLIFE_RENDER_PICTURE_H

#include "render/cube_view.h"
#include "render/flat_view.h"
#include "render/slice_view.h"

struct picture {
    struct style style;
    struct summary all_frames; /* the bounds of all frames seen so far, and their largest population */
    uint64_t markers;          /* the most in a binned frame, as in struct scene */
    unsigned cube_level;       /* the highest in a frame, as in struct frame_content */
    struct grid grid;          /* of those frames */
    enum { NOT_STARTED, BOUNDS_PASS, SHADING_PASS, PLANNED } pass;

    struct scene scene;
    union {
        struct flat_view flat;
        struct cube_view cubes;
        struct slice_view slices;
    };
    uint64_t frames; /* drawn so far */
    int left, top;   /* of the view */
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

/* An animation needs up to two pre-passes over its frames: one finds the bounds, and one the range of the colours. This
 * ends the current pre-pass, if any, and returns whether another has begun. */
bool picture_next_prepass(struct picture *picture, const struct box *window);
ndlife_status picture_prepass(struct picture *picture, const struct frame_content *content);
/* Paints the canvas. Without a pre-pass, the first frame decides the layout. */
ndlife_status picture_draw(struct picture *picture, const struct frame_content *content);
/* Whether a turntable needs more frames to go round once. Ask after drawing. */
bool picture_is_mid_turn(const struct picture *picture);

#endif
