/* What the host tells the kernels of this folder. Every field has 64 bits, so both sides lay the structs out alike. */
#ifndef NDLIFE_KEY_QUERY_REQUEST_H
#define NDLIFE_KEY_QUERY_REQUEST_H

#include "common/portable.h"

enum { KEY_REQUEST_AXES = 12, SOUP_SEGMENT = 64 };

/* Which keys a kernel takes. KEEP_DISTINCT takes the first of each run of equal ones. */
enum key_filter { KEEP_ALL, KEEP_INSIDE, KEEP_OUTSIDE, KEEP_DISTINCT, KEEP_LIVE };

struct key_request_axis {
    u64 shift, bits; /* of the axis's field */
    u64 low, length; /* of the box: in the field's values or, for a soup, in coordinates */
    /* The spans of host/engines/keys/key_layout.h. The first three are indices into the layout's tables: of
     * where spans start in values and in coordinates, or the reverse for packing, and of the buckets of `from`. */
    u64 from, to, buckets, last_bucket, bucket_shift;
    u64 grid_min, grid_side, grid_stride;
    u64 soup_size;
};

struct key_request {
    u64 dims, key_bytes, decay_bits, margin, filter, bins_by_decay;
    /* A soup's rows are cut into segments of up to SOUP_SEGMENT positions. */
    u64 seed, threshold, spread, corner_draws, rows_a_copy, segments_a_row;
    struct key_request_axis axes[KEY_REQUEST_AXES];
};

/* The 32-bit words that have a bit for each value of a field. */
INLINE u64 bitmap_words(u64 field_bits) {
    return (((u64)1 << field_bits) + 31) / 32;
}

#endif
