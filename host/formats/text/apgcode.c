#include "formats/text/apgcode.h"

#include "io/number.h"
#include "util/macros.h"

#include <string.h>

/* The digits that are not columns: w and x are two and three empty ones, and y and a digit are 4 to 39. */
enum { DIGIT_W = 1 << APGCODE_BAND_ROWS, DIGIT_Y = DIGIT_W + 2 };

const char *apgcode_prefix(ndlife_kind kind) {
    return kind == NDLIFE_KIND_STILL_LIFE ? "xs" : kind == NDLIFE_KIND_OSCILLATOR ? "xp" : "xq";
}

bool apgcode_split(struct span text, struct apgcode *code) {
    ndlife_kind kind = NDLIFE_KIND_STILL_LIFE;
    while (kind <= NDLIFE_KIND_SPACESHIP && !span_take(&text, apgcode_prefix(kind))) kind++;
    int64_t number;
    if (kind > NDLIFE_KIND_SPACESHIP || parse_number(span_take_digits(&text), false, &number) != INTEGER ||
        !span_take(&text, "_"))
        return false;
    struct span body = span_take_until(&text, '/');
    *code = (struct apgcode){kind, (uint64_t)number, body, text};
    return true;
}

/* The axis that it advances; 0 if it is no separator. */
static unsigned separated_axis(char letter) {
    for (unsigned axis = 1; axis < APGCODE_MAX_DIMS; axis++)
        if (letter == APGCODE_SEPARATORS[axis - 1]) return axis;
    return 0;
}

unsigned apgcode_dims(struct span body) {
    unsigned dims = 2;
    for (const char *at = body.at; at < body.end; at++) dims = MAX(dims, separated_axis(*at) + 1);
    return dims;
}

/* In base 36; -1 for anything else. */
static int take_digit(struct span *rest) {
    if (span_is_empty(*rest)) return -1;
    char c = *rest->at++;
    return is_digit(c) ? c - '0' : c >= 'a' && c <= 'z' ? c - 'a' + 10 : -1;
}

/* Reads one plane, a column at a time. */
struct plane {
    struct span rest;
    int64_t top[APGCODE_MAX_DIMS]; /* of the column in hand */
    unsigned column;               /* 0 after the last */
};

/* Goes on to the next column that has cells. False at a fault, which is then the start of what is left. */
static bool take_column(struct plane *plane) {
    plane->top[0] += plane->column != 0;
    for (plane->column = 0; !plane->column && !span_is_empty(plane->rest);) {
        unsigned axis = separated_axis(*plane->rest.at);
        if (axis) {
            plane->rest.at++;
            plane->top[axis] += axis == 1 ? APGCODE_BAND_ROWS : 1;
            memset(plane->top, 0, axis * sizeof *plane->top);
            continue;
        }
        struct span rest = plane->rest;
        int digit = take_digit(&rest), more = digit == DIGIT_Y ? take_digit(&rest) : 0;
        if (digit < 0 || more < 0) return false;
        plane->rest = rest;
        if (digit < DIGIT_W) plane->column = (unsigned)digit;
        if (!plane->column) plane->top[0] += digit ? digit - DIGIT_W + 2 + more : 1;
    }
    return true;
}

static bool is_before(const struct plane *a, const struct plane *b) {
    unsigned axis = APGCODE_MAX_DIMS - 1;
    while (axis && a->top[axis] == b->top[axis]) axis--;
    return a->top[axis] < b->top[axis];
}

/* The planes whose column is the earliest of all, as a set. */
static unsigned earliest_planes(const struct plane *planes, unsigned count) {
    unsigned set = 0;
    for (unsigned i = 0; i < count; i++) {
        if (!planes[i].column || (set && is_before(&planes[__builtin_ctz(set)], &planes[i]))) continue;
        if (set && is_before(&planes[i], &planes[__builtin_ctz(set)])) set = 0;
        set |= 1U << i;
    }
    return set;
}

static ndlife_status give_column(const struct plane *planes, unsigned set, apgcode_cell_fn *take, void *user) {
    int64_t cell[APGCODE_MAX_DIMS];
    memcpy(cell, planes[__builtin_ctz(set)].top, sizeof cell);
    for (unsigned row = 0; row < APGCODE_BAND_ROWS; row++, cell[1]++) {
        unsigned value = 0;
        for (unsigned i = 0; set >> i; i++) value |= (set >> i & planes[i].column >> row & 1) << i;
        if (value) TRY(take(user, cell, value));
    }
    return NDLIFE_OK;
}

ndlife_status apgcode_decode(struct span body, apgcode_cell_fn *take, void *user, struct span *fault) {
    struct plane planes[APGCODE_MAX_PLANES] = {0};
    unsigned count = 0;
    while (count < APGCODE_MAX_PLANES - 1 && !span_is_empty(body)) planes[count++].rest = span_take_until(&body, '_');
    planes[count++].rest = body;
    for (unsigned set = (1U << count) - 1; set;) {
        for (unsigned i = 0; i < count; i++) {
            if (!(set >> i & 1) || take_column(&planes[i])) continue;
            *fault = (struct span){planes[i].rest.at, planes[i].rest.at + 1};
            return NDLIFE_OK;
        }
        set = earliest_planes(planes, count);
        if (set) TRY(give_column(planes, set, take, user));
    }
    *fault = (struct span){body.end, body.end};
    return NDLIFE_OK;
}
