/* What host and kernels agree on about ranges that the device plans. Each has a *slot* in the scratch buffers. */
#ifndef NDLIFE_CL_SORT_SLOT_H
#define NDLIFE_CL_SORT_SLOT_H

#include "common/portable.h"

enum {
    MOST_SOURCES = 256,
    CUT_PRECISION = 8,     /* a cut may be off by a range's records over this. It is also a range's least cells */
    SLOT_HEADER_KEYS = 20, /* in the CPU shape */
};

/* The most records of a range that should have so many, and one more. */
INLINE u32 slot_records(u32 records) {
    return records + 2 * (records / CUT_PRECISION) + 1;
}

/* In the CPU shape, the records are followed by a header and this many values of fields. */
INLINE u32 slot_values(u32 records) {
    return records / 4;
}

#endif
