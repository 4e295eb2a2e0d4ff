/* An array is cut into segments at `starts`, and each segment into `parts` chunks. One group takes one chunk. */
#ifndef NDLIFE_PRIMITIVES_CHUNK_H
#define NDLIFE_PRIMITIVES_CHUNK_H

#include "primitives/group.h"

typedef struct {
    uint segment, part;
    uint segment_begin, segment_end;
    uint begin, end;
} chunk;

INLINE chunk chunk_of_group(const global uint *starts, uint parts) {
    chunk own;
    own.segment = GROUP / parts;
    own.part = GROUP - own.segment * parts;
    own.segment_begin = starts[own.segment];
    own.segment_end = starts[own.segment + 1];
    uint length = own.segment_end - own.segment_begin;
    own.begin = own.segment_begin + part_start(length, own.part, parts);
    own.end = own.segment_begin + part_start(length, own.part + 1, parts);
    return own;
}

#endif
