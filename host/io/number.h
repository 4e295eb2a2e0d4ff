/* Exact integers from text. */
#ifndef NDLIFE_IO_NUMBER_H
#define NDLIFE_IO_NUMBER_H

#include "io/span.h"

#include <stdint.h>

enum number_kind { INTEGER, NOT_A_NUMBER, FRACTION, TOO_LARGE, MAYBE_GROUPED };

/* Reads "-12", "+9", "1.0" or "1.2e+01" without rounding. */
enum number_kind parse_number(struct span text, bool decimal_comma, int64_t *value);
/* The end of a message that begins with the quoted text, such as "is not a whole number". */
const char *number_fault(enum number_kind kind);

#endif
