/* What a live cell emits for each offset is a vote for the cell there: 2 * (key - the range's first key), plus 1 when
 * it votes for itself. Once sorted, a cell's votes are one run, which ends on an odd vote if the cell is alive. */
#ifndef NDLIFE_CL_SORT_VOTE_H
#define NDLIFE_CL_SORT_VOTE_H

#include "primitives/key.h"

/* Inclusive. */
typedef struct {
    key first, last;
} key_range;

INLINE key vote_for(key place_in_range, bool is_self) {
    key vote = key_add(place_in_range, place_in_range);
    vote.word[0] |= is_self;
    return vote;
}

INLINE uint vote_is_self(key vote) {
    return (uint)vote.word[0] & 1;
}

INLINE key voted_cell(key vote, key range_first) {
    EACH_WORD(w) {
        vote.word[w] >>= 1;
        if (w + 1 < KEY_WORDS) vote.word[w] |= vote.word[(w + 1) % KEY_WORDS] << (WORD_BITS - 1);
    }
    return key_add(vote, range_first);
}

INLINE bool votes_agree(key a, key b) {
    key_word difference = 0;
    EACH_WORD(w) difference |= (a.word[w] ^ b.word[w]) >> (w == 0);
    return !difference;
}

#endif
