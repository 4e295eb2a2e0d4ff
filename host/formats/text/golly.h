/* What the writers of Golly's 2D formats share. */
#ifndef NDLIFE_FORMATS_TEXT_GOLLY_H
#define NDLIFE_FORMATS_TEXT_GOLLY_H

#include "formats/format.h"

void warn_if_beyond_golly(struct stream *stream, const struct pattern *pattern);

#endif
