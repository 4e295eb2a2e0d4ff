/* An output, for the files that implement its public functions. */
#ifndef NDLIFE_FILES_OUTPUT_H
#define NDLIFE_FILES_OUTPUT_H

#include "files/frames.h"
#include "formats/format.h"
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

ndlife_status output_check_takes_frames(const ndlife_output *output);

#endif
