/* Moves keys to a new layout, which keeps their order. */
#ifndef NDLIFE_KEY_QUERY_REPACK_H
#define NDLIFE_KEY_QUERY_REPACK_H

#include "key_query/reduce.h"
#include "key_query/select.h"

/* Sets a bit for each value that a field has. Each axis's bitmap follows that of the one before. */
KERNEL void mark_values(PIECE_PARAMETERS, const global uint *restrict keys, global uint *bitmap, PROGRESS_PARAMETERS) {
    (void)results;
    BEGIN_KERNEL();
    share own = share_of_group((uint)first, count, groups);
    for (uint axis = 0; axis < (uint)request->dims; axis++) {
        for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE) {
            ulong value = field_of(request, keys, i, axis);
            if (!i || value != field_of(request, keys, i - 1, axis)) atomic_or(bitmap + value / 32, 1U << value % 32);
        }
        bitmap += bitmap_words(request->axes[axis].bits);
    }
    END_KERNEL();
}

/* `packing` is the new layout, with spans that lead from coordinates to values. */
KERNEL void repack_keys(PIECE_PARAMETERS, const global uint *restrict keys, OUTPUT_PARAMETERS,
                        const global ulong *restrict tables, const global struct key_request *restrict packing,
                        const global ulong *restrict packing_tables, PROGRESS_PARAMETERS) {
    (void)results, (void)count;
    BEGIN_KERNEL();
    share own = share_of_group(0, wanted, groups);
    for (uint i = own.begin + ITEM; i < own.end; i += GROUP_SIZE) {
        uint index = (uint)first + skipped + i, stored = 0, words = (uint)packing->key_bytes / 8;
        global ulong *packed = (global ulong *)to + (size_t)(at + i) * words;
        ulong word = decay_of(request, keys, index);
        for (uint axis = 0; axis < (uint)request->dims; axis++) {
            const global struct key_request_axis *field = &packing->axes[axis];
            ulong coordinate = coordinate_of(request, tables, keys, index, axis) ^ SIGN_BIT;
            ulong value = across_spans(field, packing_tables, coordinate) + packing->margin;
            uint within = (uint)field->shift % 64;
            word |= value << within;
            if (within + field->bits < 64) continue;
            packed[stored++] = word;
            word = value >> 1 >> (63 - within);
        }
        if (stored < words) packed[stored] = word;
        if (!words) to[at + i] = (uint)word;
    }
    END_KERNEL();
}

#endif
