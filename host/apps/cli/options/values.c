#include "apps/cli/options/values.h"

#include "util/axis.h"
#include "util/macros.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The functions named take_ read from the front of the text, and move past what they read. */

static bool take_character(const char **text, char wanted) {
    while (**text == ' ') ++*text;
    if (tolower((unsigned char)**text) != wanted) return false;
    for (++*text; **text == ' ';) ++*text;
    return true;
}

static bool take_digits(const char **text, uint64_t *number) {
    if (!isdigit((unsigned char)**text)) return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = end;
    return !errno;
}

/* Multiplies by a power. False if the product passes 64 bits. */
static bool scale(uint64_t *number, uint64_t base, uint64_t exponent) {
    for (exponent = MIN(exponent, 64); exponent; exponent--)
        if (__builtin_mul_overflow(*number, base, number)) return false;
    return true;
}

/* What follows the 2 of "2.5e6" or "2e6". The result must be whole. */
static bool take_scientific(const char **text, uint64_t *count) {
    const char *decimals = *text + (**text == '.');
    size_t places = strspn(decimals, "0123456789");
    uint64_t exponent;
    *text = decimals + places;
    if (tolower((unsigned char)**text) != 'e') return false;
    *text += (*text)[1] == '+' ? 2 : 1;
    while (places && decimals[places - 1] == '0') places--;
    if (!take_digits(text, &exponent) || exponent < places) return false;
    for (size_t i = 0; i < places; i++)
        if (!scale(count, 10, 1) || __builtin_add_overflow(*count, decimals[i] - '0', count)) return false;
    return scale(count, 10, exponent - places);
}

/* "1000", "1e3" or "10^3", read exactly. */
static bool take_count(const char **text, uint64_t *count) {
    if (!take_digits(text, count)) return false;
    if (**text == '.' || **text == 'e' || **text == 'E') return take_scientific(text, count);
    if (**text != '^') return true;
    uint64_t base = *count, exponent;
    ++*text;
    *count = 1;
    return take_digits(text, &exponent) && scale(count, base, exponent);
}

/* Takes nothing if it fails. */
static bool take_coordinate(const char **text, int64_t *coordinate) {
    const char *rest = *text + strspn(*text, " \t");
    bool is_negative = *rest == '-';
    uint64_t size;
    rest += is_negative || *rest == '+';
    if (!take_count(&rest, &size) || size > (uint64_t)INT64_MAX + is_negative) return false;
    *coordinate = (int64_t)(is_negative ? 0 - size : size);
    *text = rest;
    return true;
}

bool parse_count(const char *text, uint64_t *count) {
    return take_count(&text, count) && !*text;
}

const char *parse_seeds(const char *text, struct seed_option *seeds) {
    seeds->given = take_count(&text, &seeds->first);
    seeds->last = seeds->first;
    if (seeds->given && take_character(&text, ':')) seeds->given = take_count(&text, &seeds->last);
    if (!seeds->given || *text) return "a first and a last seed, as in 1:1000 or 1:1e6";
    return seeds->first <= seeds->last ? NULL : "a first seed that is not above the last";
}

const char *parse_bytes(const char *text, uint64_t *bytes) {
    static const char expected[] = "a size such as 512M or 1.5G (K, M, G or T)";
    if (parse_count(text, bytes)) return *bytes ? NULL : expected;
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

/* The last @ ends the path, which may have others. */
const char *parse_place(const char *text, struct place *place) {
    static const char expected[] = "a file, a position and perhaps an orientation, as in FILE@40,10 or FILE@40,10:y,-x";
    const char *at = strrchr(text, '@');
    if (!at || at == text) return expected;
    *place = (struct place){.path_length = (size_t)(at - text)};
    text = at + 1;
    unsigned axes = 0;
    do {
        if (axes == NDLIFE_MAX_DIMS || !take_coordinate(&text, &place->transform.offset[axes++])) return expected;
    } while (take_character(&text, ','));
    if (take_character(&text, ':')) place->transform.turn = text;
    return *text && !place->transform.turn ? expected : NULL;
}

/* Takes the longest of the words that fits, and gives its index. */
static bool take_one_of(const char **text, const char *const *words, unsigned count, unsigned *index) {
    size_t longest = 0;
    for (unsigned i = 0; i < count; i++) {
        size_t length = strlen(words[i]);
        if (length <= longest || strncasecmp(*text, words[i], length) != 0) continue;
        longest = length;
        *index = i;
    }
    *text += longest;
    return longest;
}

const char *const measure_names[MEASURES] = {"population", "density", "births", "deaths", "box_population"};

const char *parse_measures(const char *text, unsigned *measures) {
    static const char expected[] = "any of population, density, births and deaths, with commas";
    do {
        unsigned measure;
        if (!take_one_of(&text, measure_names, BOX_POPULATION, &measure)) return expected;
        *measures |= 1U << measure;
    } while (take_character(&text, ','));
    return *text ? expected : NULL;
}

const char *parse_plot_scale(const char *text, enum plot_scale *scale) {
    static const char *const names[] = {"auto", "linear", "log", "log-log"};
    unsigned index;
    if (!take_one_of(&text, names, COUNT_OF(names), &index) || *text) return "auto, linear, log or log-log";
    *scale = index;
    return NULL;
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
        return !is_numbered || (take_digits(text, axis) && *axis < NDLIFE_MAX_DIMS);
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
