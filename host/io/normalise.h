/* Undoes what editors, terminals and web pages do to plain text: CR and CRLF become LF, typographic look-alikes become
 * ASCII, and colour codes are dropped. */
#ifndef NDLIFE_IO_NORMALISE_H
#define NDLIFE_IO_NORMALISE_H

#include "io/span.h"

/* What carries over from one piece of input to the next. Starts zeroed. */
struct normaliser {
    bool after_return, in_escape;
};

/* Appends UTF-8 to the `*length` bytes of `text`, adding no more bytes than it is given. It may shorten what was there,
 * when that ends in the first part of a character or code. False at a control byte that text does not have. */
bool normalise(struct normaliser *normaliser, struct span input, char *text, size_t *length);

#endif
