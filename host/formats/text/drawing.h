/* The reader of drawings, which also reads what `slices` writes. */
#ifndef NDLIFE_FORMATS_TEXT_DRAWING_H
#define NDLIFE_FORMATS_TEXT_DRAWING_H

#include "formats/format.h"

ndlife_status drawing_read(struct source *source, struct sink *sink);

#endif
