/* Whether a text is RLE, and where it begins below any titles. */
#ifndef NDLIFE_FORMATS_TEXT_RLE_OPENING_H
#define NDLIFE_FORMATS_TEXT_RLE_OPENING_H

#include "io/span.h"

#include <stdint.h>

struct rle_opening {
    bool is_rle;
    uint64_t line;      /* of the header, or of a body without one */
    unsigned body_axes; /* that the tags use; 0 if there is a header */
};

struct rle_opening rle_opening_of(struct span head);

/* Takes "key =" in any case, and the blanks and commas before it. */
bool rle_take_key(struct span *rest, const char *key);
bool rle_is_header(struct span line);
bool rle_is_comment(struct span line);

#endif
