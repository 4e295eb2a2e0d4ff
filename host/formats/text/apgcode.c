#include "formats/text/apgcode.h"

#include "io/number.h"
#include "util/macros.h"

/* The digits that are not columns: w and x are two and three empty ones, y and a digit are 4 to 39, and z ends a band.
 */
enum { BAND_ROWS = 5, DIGIT_W = 1 << BAND_ROWS, DIGIT_Y = DIGIT_W + 2, DIGIT_Z };

bool apgcode_split(struct span text, struct apgcode *code) {
    static const char *const prefixes[] = {
        [NDLIFE_KIND_STILL_LIFE] = "xs", [NDLIFE_KIND_OSCILLATOR] = "xp", [NDLIFE_KIND_SPACESHIP] = "xq"};
    ndlife_kind kind = NDLIFE_KIND_STILL_LIFE;
    while (kind < COUNT_OF(prefixes) && !span_take(&text, prefixes[kind])) kind++;
    int64_t number;
    if (kind == COUNT_OF(prefixes) || parse_number(span_take_digits(&text), false, &number) != INTEGER ||
        !span_take(&text, "_"))
        return false;
    struct span body = span_take_until(&text, '/');
    *code = (struct apgcode){kind, (uint64_t)number, body, text};
    return true;
}

/* In base 36; -1 for anything else. */
static int take_digit(struct span *rest) {
    if (span_is_empty(*rest)) return -1;
    char c = *rest->at++;
    return is_digit(c) ? c - '0' : c >= 'a' && c <= 'z' ? c - 'a' + 10 : -1;
}

ndlife_status apgcode_decode(struct span body, apgcode_cell_fn *take, void *user, struct span *fault) {
    for (int64_t x = 0, y = 0; !span_is_empty(body);) {
        *fault = (struct span){body.at, body.at + 1};
        int digit = take_digit(&body), more = digit == DIGIT_Y ? take_digit(&body) : 0;
        if (digit < 0 || more < 0) return NDLIFE_OK;
        for (int row = 0; digit < DIGIT_W && row < BAND_ROWS; row++)
            if (digit >> row & 1) TRY(take(user, (int64_t[]){x, y + row}));
        x = digit == DIGIT_Z ? 0 : x + (digit < DIGIT_W ? 1 : digit - DIGIT_W + 2 + more);
        if (digit == DIGIT_Z) y += BAND_ROWS;
    }
    *fault = body;
    return NDLIFE_OK;
}
