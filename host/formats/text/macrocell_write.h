#ifndef NDLIFE_FORMATS_TEXT_MACROCELL_WRITE_H
#define NDLIFE_FORMATS_TEXT_MACROCELL_WRITE_H

#include "formats/format.h"

ndlife_status macrocell_write(struct stream *stream, const struct pattern *pattern);

#endif
