#include "analysis/search/symmetry.h"

#include "base/memory.h"
#include "util/axis.h"

#include <string.h>
#include <strings.h>

enum term { MIRROR, INVERT, ROTATE, SWAP, CYCLE, TERMS };
static const char *const term_names[TERMS] = {"mirror", "invert", "rotate", "swap", "cycle"};

/* `sides` says of x and y whether the side must be odd, even, or either. */
static const struct plane_symmetry {
    const char *name, *terms, *sides;
} plane_symmetries[] = {
    {"C1", "", ".."},
    {"C2_1", "invert-xy", "oo"},
    {"C2_2", "invert-xy", "oe"},
    {"C2_4", "invert-xy", "ee"},
    {"C4_1", "rotate-xy", "oo"},
    {"C4_4", "rotate-xy", "ee"},
    {"D2_+1", "mirror-y", ".o"},
    {"D2_+2", "mirror-y", ".e"},
    {"D2_x", "swap-xy", ".."},
    {"D4_+1", "mirror-xy", "oo"},
    {"D4_+2", "mirror-xy", "oe"},
    {"D4_+4", "mirror-xy", "ee"},
    {"D4_x1", "invert-xy+swap-xy", "oo"},
    {"D4_x4", "invert-xy+swap-xy", "ee"},
    {"D8_1", "mirror-xy+swap-xy", "oo"},
    {"D8_4", "mirror-xy+swap-xy", "ee"},
};

/* For each term, bit s says whether it is applied to the set of axes s. */
typedef uint64_t term_sets[TERMS];

/* Zero if the text is not a list of the soup's axes. */
static unsigned parse_axes(const char **text, unsigned axes) {
    unsigned set = 0;
    while (**text && **text != '+') {
        unsigned axis = axes; /* from the last, since x4 starts as x does */
        while (axis && strncasecmp(*text, axis_name(axis - 1).text, strlen(axis_name(axis - 1).text)) != 0) axis--;
        if (!axis-- || set >> axis & 1) return 0;
        set |= 1U << axis;
        *text += strlen(axis_name(axis).text);
    }
    return set;
}

static ndlife_status parse_terms(ndlife_context *context, const char *name, const char *text, unsigned axes,
                                 term_sets sets) {
    do {
        enum term term = 0;
        while (term < TERMS && strncasecmp(text, term_names[term], strlen(term_names[term])) != 0) term++;
        if (term < TERMS) text += strlen(term_names[term]);
        if (term == TERMS || (*text && *text != '-' && *text != '+'))
            return FAIL(context, NDLIFE_BAD_INPUT,
                        "unknown symmetry '%.40s'; choose from C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, "
                        "D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1 and D8_4, or join mirror, invert, rotate, swap and "
                        "cycle with +, each with or without axes, as in mirror-z+rotate-xy",
                        name);
        unsigned set = *text == '-' ? (text++, parse_axes(&text, axes)) : (1U << axes) - 1;
        if (!set)
            return FAIL(context, NDLIFE_BAD_INPUT,
                        "in the symmetry '%.40s', %s needs different axes of the soup, which has x to %s", name,
                        term_names[term], axis_name(axes - 1).text);
        if (term >= ROTATE && !(set & (set - 1)))
            return FAIL(context, NDLIFE_BAD_INPUT, "in the symmetry '%.40s', %s needs two axes or more", name,
                        term_names[term]);
        sets[term] |= UINT64_C(1) << set;
    } while (*text++);
    return NDLIFE_OK;
}

/* New axis i is old axis `from[i]`, reflected if it is in `reflected`. */
struct generator {
    unsigned from[SEARCH_MAX_DIMS], reflected;
};

static uint32_t first_of_orbit(uint32_t *draws, uint32_t cell) {
    while (draws[cell] != cell) cell = draws[cell] = draws[draws[cell]];
    return cell;
}

static void join_images(struct symmetry *symmetry, uint32_t volume, struct generator generator) {
    const uint32_t *sides = symmetry->sides;
    for (uint32_t cell = 0; cell < volume; cell++) {
        uint32_t at[SEARCH_MAX_DIMS], rest = cell, image = 0;
        for (unsigned axis = 0; axis < SEARCH_MAX_DIMS; rest /= sides[axis++]) at[axis] = rest % sides[axis];
        for (unsigned axis = SEARCH_MAX_DIMS; axis--;) {
            uint32_t coordinate = at[generator.from[axis]];
            image = image * sides[axis] + (generator.reflected >> axis & 1 ? sides[axis] - 1 - coordinate : coordinate);
        }
        uint32_t ours = first_of_orbit(symmetry->draws, cell), theirs = first_of_orbit(symmetry->draws, image);
        symmetry->draws[MAX(ours, theirs)] = MIN(ours, theirs);
    }
}

static ndlife_status apply_term(ndlife_context *context, struct symmetry *symmetry, uint32_t volume, enum term term,
                                unsigned set) {
    const struct generator identity = {{0, 1, 2, 3, 4, 5}, 0};
    struct generator whole = identity;
    unsigned first = (unsigned)__builtin_ctz(set);
    for (unsigned rest = set; rest; rest &= rest - 1) {
        unsigned axis = (unsigned)__builtin_ctz(rest), later = rest & (rest - 1);
        if (term >= ROTATE && symmetry->sides[axis] != symmetry->sides[first])
            return FAIL(context, NDLIFE_BAD_INPUT, "the symmetry %s needs a soup with equal sides along %s and %s",
                        symmetry->name, axis_name(first).text, axis_name(axis).text);
        if (term == INVERT) whole.reflected = set;
        if (term == CYCLE) whole.from[axis] = later ? (unsigned)__builtin_ctz(later) : first;
        struct generator own = identity;
        own.reflected = term == SWAP ? 0 : 1U << axis;
        if (term != MIRROR) own.from[axis] = first, own.from[first] = axis;
        if (term == MIRROR || ((term == ROTATE || term == SWAP) && axis != first)) join_images(symmetry, volume, own);
    }
    if (term == INVERT || term == CYCLE) join_images(symmetry, volume, whole);
    return NDLIFE_OK;
}

static ndlife_status name_terms(ndlife_context *context, const term_sets sets, unsigned axes, char *name, size_t size) {
    size_t length = 0;
    for (enum term term = 0; term < TERMS; term++) {
        for (uint64_t rest = sets[term]; rest; rest &= rest - 1) {
            if (size - length < sizeof "+mirror-xyzwx4x5")
                return FAIL(context, NDLIFE_BAD_INPUT, "the symmetry has too many terms");
            unsigned set = (unsigned)__builtin_ctzll(rest);
            length += (size_t)snprintf(name + length, size - length, "%s%s-", length ? "+" : "", term_names[term]);
            for (unsigned axis = 0; axis < axes; axis++)
                if (set >> axis & 1)
                    length += (size_t)snprintf(name + length, size - length, "%s", axis_name(axis).text);
        }
    }
    return NDLIFE_OK;
}

static ndlife_status parse_name(ndlife_context *context, const char *name, unsigned axes, struct symmetry *symmetry,
                                term_sets sets) {
    for (const struct plane_symmetry *known = plane_symmetries; known < plane_symmetries + COUNT_OF(plane_symmetries);
         known++) {
        if (strcasecmp(name, known->name) != 0) continue;
        snprintf(symmetry->name, sizeof symmetry->name, "%s", known->name);
        for (unsigned axis = 0; axis < 2; axis++)
            if (known->sides[axis] == (symmetry->sides[axis] % 2 ? 'e' : 'o') && !--symmetry->sides[axis])
                return FAIL(context, NDLIFE_BAD_INPUT, "the symmetry %s needs a soup at least 2 cells long along %s",
                            known->name, axis_name(axis).text);
        return *known->terms ? parse_terms(context, name, known->terms, axes, sets) : NDLIFE_OK;
    }
    TRY(parse_terms(context, name, name, axes, sets));
    return name_terms(context, sets, axes, symmetry->name, sizeof symmetry->name);
}

ndlife_status symmetry_new(ndlife_context *context, const char *name, const uint64_t *size, unsigned axes,
                           struct symmetry *symmetry) {
    *symmetry = (struct symmetry){0};
    for (unsigned axis = 0; axis < SEARCH_MAX_DIMS; axis++)
        symmetry->sides[axis] = axis < axes ? (uint32_t)size[axis] : 1;
    term_sets sets = {0};
    TRY(parse_name(context, name ? name : "C1", axes, symmetry, sets));
    uint32_t volume = 1;
    for (unsigned axis = 0; axis < axes; axis++) volume *= symmetry->sides[axis];
    symmetry->draws = memory_new(context, volume, sizeof *symmetry->draws);
    if (!symmetry->draws) return NDLIFE_OUT_OF_MEMORY;
    for (uint32_t cell = 0; cell < volume; cell++) symmetry->draws[cell] = cell;
    for (enum term term = 0; term < TERMS; term++) {
        for (uint64_t rest = sets[term]; rest; rest &= rest - 1) {
            TRY(context_check_cancel(context));
            TRY(apply_term(context, symmetry, volume, term, (unsigned)__builtin_ctzll(rest)));
        }
    }
    for (uint32_t cell = 0; cell < volume; cell++) symmetry->draws[cell] = first_of_orbit(symmetry->draws, cell);
    return NDLIFE_OK;
}
