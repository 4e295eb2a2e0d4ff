/* A live cell emits a record for each offset, which names the cell there: 2 * (key - the range's first key), plus 1
 * when the offset is zero. Once sorted, a cell's records are one run, which ends on an odd record if the cell is alive.
 */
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

INLINE key record_cell(key record, key range_first) {
    EACH_WORD(w) {
        record.word[w] >>= 1;
        if (w + 1 < KEY_WORDS) record.word[w] |= record.word[(w + 1) % KEY_WORDS] << (WORD_BITS - 1);
    }
    return key_add(record, range_first);
}

INLINE bool same_cell(key a, key b) {
    key_word difference = 0;
    EACH_WORD(w) difference |= (a.word[w] ^ b.word[w]) >> (w == 0);
    return !difference;
}

#endif
