/* What all frames of a picture share, and the kinds of view that lay it out. */
#ifndef NDLIFE_RENDER_SCENE_H
#define NDLIFE_RENDER_SCENE_H

#include "base/cursor.h"
#include "render/lettering.h"
#include "render/scale.h"
#include "util/axis.h"

struct scene {
    ndlife_context *context;
    unsigned dims;
    struct box camera;               /* never empty */
    bool is_framed[NDLIFE_MAX_DIMS]; /* the window gives both ends */
    uint64_t population;             /* the most that a frame shows */
    unsigned axes[NDLIFE_MAX_DIMS];  /* those chosen, then the others that the window leaves free */
    unsigned axis_count;
    double azimuth, elevation; /* degrees */

    double em;        /* the size of labels; 0 for a bare picture, which has none */
    int line;         /* the thickness of lines */
    int largest_cell; /* in pixels */
    struct area room;

    /* A view's plan sets these. */
    unsigned shown;    /* so many of the axes, from the first; cells are summed along the rest */
    int width, height; /* within the room */
    bool is_binned;    /* several coordinates of a shown axis share a mark */
    bool is_shaded;    /* so it needs the peak */
    struct label note;

    uint64_t peak; /* the largest count of a bin in any frame; 0 to go by the frame itself */
};

/* A margin is one bin, and one more for every so many. */
enum { MARGIN_PART = 60 };

/* Of the scene's nth axis, with a margin unless the window frames it. */
struct scale scene_scale(const struct scene *scene, unsigned nth);
/* The side in pixels of a bin that holds several coordinates. A few scattered cells get large marks. */
int scene_mark(const struct scene *scene);
/* Gives the shown axes one step, except that a thin one gets a finer step, so that it does not shrink to a line. That
 * leaves it at most `thin_bins`. */
void scene_bin(const struct scene *scene, struct scale *scales, uint64_t step, int thin_bins);
/* Settles on those steps. */
void scene_note_bins(struct scene *scene, const struct scale *scales);

#endif
