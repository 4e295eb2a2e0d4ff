/* How the user wants a picture to look. */
#ifndef NDLIFE_RENDER_STYLE_H
#define NDLIFE_RENDER_STYLE_H

#include "render/text.h"

#include <stdbool.h>

enum view { VIEW_AUTO, VIEW_FLAT, VIEW_CUBES, VIEW_SLICES };

struct colouring {
    enum { BY_DEFAULT, BY_STATE, BY_DISTANCE, BY_AXIS } kind;
    unsigned axis;
};

struct style {
    unsigned width, height; /* 0 to fit the drawing */
    unsigned largest_cell;  /* in pixels; 0 for the default */
    enum view view;
    unsigned axes[3], axis_count;
    double azimuth, elevation;
    unsigned turntable; /* frames in one turn of the camera; 0 if it stands still */
    struct colouring colouring;
    bool keeps_lattice; /* even when bare */
    bool is_dark, is_bare, has_caption;
    struct label caption;
    double frames_a_second;
};

#endif
