/* The table of pattern formats. A new format is one file that defines a `struct format`, and one row in format.c. */
#ifndef NDLIFE_FORMATS_FORMAT_H
#define NDLIFE_FORMATS_FORMAT_H

#include "formats/sink.h"
#include "io/stream.h"
#include "rule/rule.h"

/* Of the formats for 3D tools. */
enum { SPACE_AXES = 3 };

/* What a writer is given. */
struct pattern {
    unsigned dims;
    const char *rule;
    const struct rule *parsed_rule;
    uint64_t generation;
    struct summary summary; /* of the cursor's cells */
    struct box extent;      /* what a dense format covers: the ends of the window, else the grid, else the bounds */
    uint64_t digest;        /* of the same cells, for a snapshot; 0 if they are too many to hash */
    ndlife_cursor *cursor;
    struct tree *tree; /* if not null, it takes the place of the cursor. The writer may change its root */

    /* For the viewer's page, which takes the cells or their density as it has room, and gets no cursor. */
    ndlife_world *world;
    const struct box *window;

    const struct picture *picture; /* for a picture's format, the cells as they were drawn */
    struct animation **animation;  /* what a format keeps from one frame to the next; null at first */
    bool is_last;                  /* of the frames */
};

static inline bool pattern_has_states(const struct pattern *pattern) {
    return pattern->parsed_rule->dying_states;
}

static inline bool pattern_lies_within(const struct pattern *pattern, int64_t limit) {
    for (unsigned axis = 0; axis < pattern->dims; axis++)
        if (pattern->summary.bounds.min[axis] < -limit || pattern->summary.bounds.max[axis] > limit) return false;
    return true;
}

/* Of a box, on one axis: 0 if it is empty there, and at most UINT64_MAX. */
static inline uint64_t box_side(const struct box *box, unsigned axis) {
    return (uint64_t)MAX(0, MIN((wide)box->max[axis] - box->min[axis] + 1, UINT64_MAX));
}

struct format {
    const char *name;       /* as options spell it */
    const char *title;      /* as messages spell it */
    const char *extensions; /* space-separated, without dots */

    /* A binary format is known by its first bytes. A text format is detected by a line that declares it or, if no
     * format is, guessed from the look of the text. What none claims is a coordinate list. */
    const char *magic;
    bool (*detect)(struct span head);
    bool (*guess)(struct span head);

    /* Either may be null. */
    ndlife_status (*read)(struct source *source, struct sink *sink);
    ndlife_status (*write)(struct stream *stream, const struct pattern *pattern);
    /* Only for a format that holds many frames, and has `write` called for each. */
    void (*free_animation)(ndlife_context *context, struct animation *animation);

    /* What the encoder of a picture takes from the budget, beside the canvas. May be null. */
    size_t (*encoder_bytes)(size_t pixels);

    unsigned only_dims;            /* 0 if it can hold any number */
    unsigned most_dims;            /* if not 0, it holds from 1 to so many, and `only_dims` are just the usual ones */
    unsigned least_bytes_per_axis; /* a lower bound for each cell, to detect a full disk before writing */
    unsigned least_bytes_per_cell; /* the same, whatever the dimension */
    unsigned side_bits;    /* if not 0, the bounds, or a dense format's extent, may be at most 2 to this power long */
    bool is_dense;         /* it takes a byte for each position of the extent */
    bool holds_generation; /* as text, so below 2^63 */
    bool holds_only_cells;
    bool holds_only_live_cells;
    bool holds_trees; /* so it may be given one */
    bool lists_runs;  /* along x, in a byte or more each */
    bool is_picture;
    bool is_page;         /* the viewer's: it takes a picture's options, but its writer gets the world */
    bool can_be_numbered; /* a file a frame, as in frame-%04d.png */
};

/* Each finds a format that can be read, or written, or says why there is none. `name` may be null. */
ndlife_status format_for_input(struct source *source, const char *name, const struct format **format);
ndlife_status format_for_output(ndlife_context *context, const char *path, const char *name,
                                const struct format **format, bool *gzipped);

bool path_is_gzipped(const char *path);

/* Encodes pixels that were not drawn from one world. */
struct canvas;
ndlife_status png_write_canvas(struct stream *stream, const struct canvas *canvas);

/* Refuses by name the well-known kinds of file that no format reads. */
ndlife_status refuse_foreign_file(struct source *source);

extern const struct format txt_format, csv_format, rle_format, drawing_format, apgcode_format;
extern const struct format life105_format, life106_format, macrocell_format, mcell_format, rle3_format;
extern const struct format npy_format, npy_coordinates_format, npy_states_format, npy_grid_format;
extern const struct format snapshot_format;
extern const struct format vox_format, vti_format, obj_format;
extern const struct format png_format, gif_format, html_format, ply_format, slices_format;

#endif
