/* An output, for the files that implement its public functions. */
#ifndef NDLIFE_FORMATS_OUTPUT_H
#define NDLIFE_FORMATS_OUTPUT_H

#include "formats/format.h"
#include "formats/frames.h"
#include "render/picture.h"

struct ndlife_output {
    ndlife_context *context;
    const struct format *format;
    unsigned dims;
    bool is_gzipped;
    enum { OPEN, BEGUN, FAILED, WRITTEN } state;
    struct destination destination;
    struct frames frames;
    struct picture picture;
    struct animation *animation;
};

#endif
