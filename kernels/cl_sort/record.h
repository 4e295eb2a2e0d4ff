/* A live cell emits a record for each offset, which names the cell there: 2 * (key - the range's first key), plus 1
 * when the offset is zero. A dying cell emits only that one. Once sorted, a cell's records are one run.
 *
 * The keys' field of decay is the record's tag. In a cell's own record it is the decay. In a neighbour's it is 0, so a
 * run ends on the cell's own record if there is one, except under a rule with a table, where it numbers the offset. */
#ifndef NDLIFE_CL_SORT_RECORD_H
#define NDLIFE_CL_SORT_RECORD_H

#include "primitives/key.h"

/* Inclusive. */
typedef struct {
    key first, last;
} key_range;

INLINE key make_record(key key_in_range, bool is_self) {
    key record = key_add(key_in_range, key_in_range);
    record.word[0] |= is_self;
    return record;
}

INLINE uint record_is_self(key record) {
    return (uint)record.word[0] & 1;
}

INLINE uint record_tag(key record, uint decay_bits) {
    return (uint)record.word[0] >> 1 & ((1U << decay_bits) - 1);
}

INLINE key record_cell(key record, key range_first) {
    EACH_WORD(w) {
        record.word[w] >>= 1;
        if (w + 1 < KEY_WORDS) record.word[w] |= record.word[(w + 1) % KEY_WORDS] << (WORD_BITS - 1);
    }
    return key_add(record, range_first);
}

INLINE key record_cell_in_state(key record, key range_first, uint decay_bits, uint state) {
    key cell = record_cell(record, range_first);
    cell.word[0] = cell.word[0] >> decay_bits << decay_bits | (state - 1);
    return cell;
}

INLINE bool same_cell(key a, key b, uint decay_bits) {
    key_word difference = 0;
    EACH_WORD(w) difference |= (a.word[w] ^ b.word[w]) >> (w ? 0 : 1 + decay_bits);
    return !difference;
}

#endif
