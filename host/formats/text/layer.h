/* The line above each layer of a drawing, such as "z=-1, w=0" or "Layer 3". */
#ifndef NDLIFE_FORMATS_TEXT_LAYER_H
#define NDLIFE_FORMATS_TEXT_LAYER_H

#include "io/span.h"
#include "ndlife.h"

struct layer {
    unsigned dims;  /* up to the last axis that is named */
    uint64_t named; /* a bit for each axis */
    int64_t at[NDLIFE_MAX_DIMS];
};

/* False if the line is no heading. */
bool layer_parse(struct span line, struct layer *layer);
/* Whether the text has headings. A lone one that could be a title or a comment does not count. */
bool has_layers(struct span head);

#endif
