/* The names that headers and headings give the axes. */
#ifndef NDLIFE_FORMATS_TEXT_AXIS_KEY_H
#define NDLIFE_FORMATS_TEXT_AXIS_KEY_H

#include "io/span.h"

#define NDCELL_AXES "xyzwuv"

/* For x, y, z, w, x4, x5... and for NDCell's u and v, in any case. -1 for other text. */
int axis_of_key(struct span key);

#endif
