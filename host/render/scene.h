/* What all frames of a picture share, whichever view draws them. */
#ifndef NDLIFE_RENDER_SCENE_H
#define NDLIFE_RENDER_SCENE_H

#include "base/cursor.h"
#include "base/tree.h"
#include "render/scale.h"
#include "render/style.h"
#include "rule/rule.h"
#include "util/axis.h"

struct scene {
    ndlife_context *context;
    unsigned dims;
    unsigned dying_states;             /* known once a frame is drawn */
    struct box extent;                 /* the coordinates shown; never empty */
    bool is_windowed[NDLIFE_MAX_DIMS]; /* the window or the grid gives both ends */
    uint64_t population;               /* the most that a frame shows */
    uint64_t markers;                  /* the same, but a cluster that fits one bin counts once */
    uint64_t grain;                    /* above 1, the side of the largest marks: every bin is a multiple of it */
    unsigned axes[NDLIFE_MAX_DIMS];    /* those chosen, then the others on which the window has several values */
    unsigned axis_count;
    double azimuth, elevation; /* degrees */
    bool turns;                /* the view must hold the box at every azimuth */
    struct colouring colouring;

    double em;        /* the size of labels; 0 for a bare picture, which has none */
    bool has_lattice; /* lines between cells that are large enough */
    int line;         /* the thickness of lines */
    int largest_cell; /* in pixels */
    struct area viewport;

    /* Planning the view sets these. */
    enum view view;
    unsigned shown;    /* how many of `axes` are shown; cells are summed along the rest */
    int width, height; /* within the viewport */
    bool is_binned;    /* several coordinates of a shown axis share a bin */
    bool is_shaded;    /* colour shows a count, so `peak` is needed */
    struct label note;

    uint64_t peak;            /* the largest count of a bin in any frame; 0 to scale each frame by itself */
    double nearest, farthest; /* of the cells of all frames from the centre, if colour shows that */
};

/* One frame's cells, and the facts for its caption. */
struct frame_content {
    const struct box *window;
    const struct summary *summary;                                                      /* of the cells in the window */
    ndlife_status (*read)(const struct frame_content *content, ndlife_cursor **cursor); /* opens one on those cells */
    void *user;
    const struct tree *tree; /* null, or those cells again; see marks.h */
    unsigned cube_level;
    const char *rule, *population; /* of the whole world */
    uint64_t generation;
    const struct rule *parsed_rule;
};

/* A margin is one bin, plus one for every MARGIN_PART bins of the axis. */
enum { MARGIN_PART = 60 };
/* Markers that were spread evenly would be this many of their own sides apart. */
enum { MARKER_SPACING = 10 };

/* The scale of the scene's nth axis, with a margin unless the window gives both its ends. */
struct scale scene_scale(const struct scene *scene, unsigned nth);
/* The side in pixels of a bin that holds several coordinates. It is larger when the markers are few. */
int scene_marker_side(const struct scene *scene);
/* Gives the shown axes the same step. A short axis gets a finer one, of at most `thin_bins` bins, so that it does not
 * shrink to a line. */
void scene_bin(const struct scene *scene, struct scale *scales, uint64_t step, int thin_bins);
/* Marks the scene as binned, and adds the steps to its note. */
void scene_note_bins(struct scene *scene, const struct scale *scales);
/* For a view that has no ticks on its nth axis. */
void scene_note_range(struct scene *scene, unsigned nth, const char *direction);

#endif
