/* The last step of a compaction. A filter has left the keys that it keeps at the front of each chunk, and a scan of
 * their counts has given each chunk its destination in the result. */
#ifndef NDLIFE_PRIMITIVES_COMPACTION_H
#define NDLIFE_PRIMITIVES_COMPACTION_H

#include "primitives/chunk.h"
#include "primitives/key.h"

/* Copies `count` keys of the result, from its key `first` on, to to[at] and after. */
KERNEL void compaction_gather(const global key *restrict from, const global uint *restrict starts, uint parts,
                              const global uint *restrict destinations, uint first, uint count, global key *restrict to,
                              uint at, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    uint destination = destinations[GROUP], end = min(destinations[GROUP + 1], first + count);
    const global key *kept = from + chunk_of_group(starts, parts).begin;
    for (uint i = max(destination, first) + ITEM; i < end; i += GROUP_SIZE)
        to[at + (i - first)] = kept[i - destination];
    END_KERNEL();
}

#endif
