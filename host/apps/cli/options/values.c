#include "apps/cli/options/values.h"

#include "util/axis.h"
#include "util/macros.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The functions named take_ read from the front of the text, and move past what they read. */

static bool take_character(const char **text, char wanted) {
    while (**text == ' ') ++*text;
    if (tolower((unsigned char)**text) != wanted) return false;
    for (++*text; **text == ' ';) ++*text;
    return true;
}

static bool take_count(const char **text, uint64_t *count) {
    if (!isdigit((unsigned char)**text)) return false;
    char *end;
    errno = 0;
    *count = strtoull(*text, &end, 10);
    *text = end;
    return !errno;
}

static bool take_coordinate(const char **text, int64_t *coordinate) {
    char *end;
    errno = 0;
    long long value = strtoll(*text, &end, 10);
    if (errno || end == *text) return false;
    *coordinate = value;
    *text = end;
    return true;
}

bool parse_count(const char *text, uint64_t *count) {
    return take_count(&text, count) && !*text;
}

const char *parse_bytes(const char *text, uint64_t *bytes) {
    static const char expected[] = "a size such as 512M or 1.5G (K, M, G or T)";
    size_t length = strspn(text, "0123456789.");
    char *end;
    double size = strtod(text, &end), unit = 1;
    if (!length || end != text + length) return expected;
    text = end;
    for (const char *suffix = "kmgt"; *suffix; suffix++) {
        unit *= 1024;
        if (!take_character(&text, *suffix)) continue;
        size *= unit;
        take_character(&text, 'i');
        break;
    }
    take_character(&text, 'b');
    if (*text || size < 1 || size >= 0x1p64) return expected;
    *bytes = (uint64_t)size;
    return NULL;
}

static bool parse_amount(const char *text, double *amount) {
    char *end;
    *amount = strtod(text, &end);
    return end != text && !*end && *amount >= 0;
}

const char *parse_probability(const char *text, double *probability) {
    return parse_amount(text, probability) && *probability <= 1 ? NULL : "a number from 0 to 1";
}

const char *parse_seconds(const char *text, double *seconds) {
    return parse_amount(text, seconds) ? NULL : "a number of seconds, such as 600 or 0.5";
}

const char *parse_soup_size(const char *text, struct soup_size *size) {
    static const char expected[] = "a side of at least 1 for each axis, as in 64x64x64";
    size->axes = 0;
    do {
        uint64_t side;
        if (size->axes == NDLIFE_MAX_DIMS || !take_count(&text, &side) || !side) return expected;
        size->sides[size->axes++] = side;
    } while (take_character(&text, 'x'));
    return *text ? expected : NULL;
}

const char *parse_orientation(const char *text, ndlife_orientation *orientation) {
    *orientation = NDLIFE_ORIENT_RANDOM;
    return strcmp(text, "random") != 0 ? "only 'random'" : NULL;
}

const char *parse_picture_size(const char *text, struct soup_size *size) {
    return parse_soup_size(text, size) || size->axes > 2 ? "pixels such as 800x600, or 800 for a square" : NULL;
}

static bool take_real(const char **text, double *real) {
    char *end;
    *real = strtod(*text, &end);
    bool is_taken = end != *text;
    *text = end;
    return is_taken;
}

const char *parse_angle(const char *text, struct angle *angle) {
    angle->given = take_real(&text, &angle->azimuth) && take_character(&text, ',') &&
                   take_real(&text, &angle->elevation) && !*text;
    return angle->given ? NULL : "an azimuth and an elevation in degrees, such as 35,25";
}

const char *parse_rate(const char *text, double *rate) {
    return parse_amount(text, rate) ? NULL : "a number, such as 10 or 0.5";
}

static bool take_axis(const char **text, uint64_t *axis) {
    for (*axis = 0; *axis < LETTERED_AXES; ++*axis) {
        if (!take_character(text, AXIS_LETTERS[*axis])) continue;
        bool is_numbered = *axis == 0 && isdigit((unsigned char)**text);
        return !is_numbered || (take_count(text, axis) && *axis < NDLIFE_MAX_DIMS);
    }
    return false;
}

const char *parse_axes(const char *text, struct axis_list *list) {
    static const char expected[] = "one to three of the axes x, y, z, w, x4, x5..., as in x,w";
    list->count = 0;
    do {
        uint64_t axis;
        if (list->count == COUNT_OF(list->axes) || !take_axis(&text, &axis)) return expected;
        list->axes[list->count++] = (unsigned)axis;
    } while (take_character(&text, ','));
    return *text ? expected : NULL;
}

/* "5", or "0:99" with either end left open. A bound that does not parse stays in the text, for the caller to refuse. */
static bool take_range(const char **text, int64_t *min, int64_t *max) {
    bool has_min = take_coordinate(text, min);
    if (take_character(text, ':')) {
        take_coordinate(text, max);
        return true;
    }
    *max = *min;
    return has_min;
}

const char *parse_window(const char *text, struct window *window) {
    static const char expected[] =
        "ranges such as x=0:99,w=0 on the axes x, y, z, w, x4, x5... (x4..=0 for x4 onwards)";
    for (unsigned axis = 0; axis < NDLIFE_MAX_DIMS && !window->axes; axis++) {
        window->min[axis] = INT64_MIN;
        window->max[axis] = INT64_MAX;
    }
    do {
        uint64_t axis;
        int64_t min = INT64_MIN, max = INT64_MAX;
        if (!take_axis(&text, &axis)) return expected;
        bool goes_on = !strncmp(text, "..", 2);
        if (goes_on) text += 2;
        if (!take_character(&text, '=') || !take_range(&text, &min, &max)) return expected;
        if (min > max) return "ranges that run from low to high";
        for (uint64_t each = axis; each < (goes_on ? NDLIFE_MAX_DIMS : axis + 1); each++) {
            if (window->named[each]) return "each axis once";
            window->named[each] = true;
            window->min[each] = min;
            window->max[each] = max;
        }
        if (axis >= window->axes) window->axes = (unsigned)axis + 1;
    } while (take_character(&text, ','));
    return *text ? expected : NULL;
}
