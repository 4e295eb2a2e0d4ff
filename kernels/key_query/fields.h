/* What the kernels of this folder share: their parameters, and the reading of keys. */
#ifndef NDLIFE_KEY_QUERY_FIELDS_H
#define NDLIFE_KEY_QUERY_FIELDS_H

#include "key_query/request.h"
#include "primitives/group.h"

/* A launch covers `count` elements from `first` on, which are keys or a soup's segments. Each of its `groups` takes
 * an equal share, and has its own entries in `results`. */
#define PIECE_PARAMETERS                                                                                               \
    const global struct key_request *restrict request, ulong first, uint count, uint groups,                           \
        global ulong *restrict results

typedef struct {
    uint begin, end;
} share;

INLINE share share_of_group(uint first, uint count, uint groups) {
    return (share){first + part_start(count, GROUP, groups), first + part_start(count, GROUP + 1, groups)};
}

INLINE ulong field_of(const global struct key_request *request, const global uint *keys, uint index, uint axis) {
    uint shift = (uint)request->axes[axis].shift, bits = (uint)request->axes[axis].bits, within = shift % 64;
    ulong mask = (1UL << bits) - 1;
    if (request->key_bytes == 4) return keys[index] >> shift & mask;
    const global ulong *words = (const global ulong *)keys + index * (request->key_bytes / 8) + shift / 64;
    ulong value = words[0] >> within;
    if (within + bits > 64) value |= words[1] << (64 - within);
    return value & mask;
}

INLINE uint decay_of(const global struct key_request *request, const global uint *keys, uint index) {
    ulong low = request->key_bytes == 4 ? keys[index] : ((const global ulong *)keys)[index * (request->key_bytes / 8)];
    return (uint)low & ((1U << request->decay_bits) - 1);
}

/* The group's keys, or none if they all lie to one side of the box. Keys ascend on the last axis. */
INLINE share keys_of_group(const global struct key_request *request, const global uint *keys, ulong first, uint count,
                           uint groups) {
    share own = share_of_group((uint)first, count, groups);
    uint last = (uint)request->dims - 1;
    ulong low = request->axes[last].low, end = low + request->axes[last].length;
    if (request->filter == KEEP_INSIDE && own.begin < own.end &&
        (field_of(request, keys, own.begin, last) >= end || field_of(request, keys, own.end - 1, last) < low))
        own.end = own.begin;
    return own;
}

INLINE bool is_kept(const global struct key_request *request, const global uint *keys, uint index) {
    if (request->filter == KEEP_ALL) return true;
    if (request->filter == KEEP_LIVE) return !decay_of(request, keys, index);
    if (request->filter == KEEP_DISTINCT) {
        ulong words = request->key_bytes / 4;
        uint difference = index == 0;
        for (ulong word = index * words; index && word < (index + 1) * words; word++)
            difference |= keys[word] ^ keys[word - words];
        return difference != 0;
    }
    uint is_inside = 1;
    for (uint axis = 0; axis < (uint)request->dims; axis++)
        is_inside &= field_of(request, keys, index, axis) - request->axes[axis].low < request->axes[axis].length;
    return is_inside == (request->filter == KEEP_INSIDE);
}

#endif
