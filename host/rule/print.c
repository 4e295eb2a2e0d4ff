#include "base/big.h"
#include "base/memory.h"
#include "rule/hensel.h"
#include "rule/map.h"
#include "rule/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct list_style {
    const char *separator, *range;
    uint64_t longest_spelled; // a longer interval is written as a range
};

/* What names a neighbourhood after B/S, in 3D.lua's notation, and in Larger than Life; null where nothing does. */
static const struct {
    const char *suffix, *in_3d, *ranged;
} spellings[] = {
    [MOORE] = {"", "", "M"},       [VON_NEUMANN] = {"V", "F", "N"}, [DISC] = {.ranged = "C"},
    [HEXAGONAL] = {.suffix = "H"}, [CORNERS] = {.in_3d = "C"},      [EDGES] = {.in_3d = "E"},
    [HEXAHEDRAL] = {.in_3d = "H"},
};

enum { LONGEST_SPELLED = 32, COUNT_BYTES = 24, FRAME_BYTES = 400 };

static size_t most_printed(const struct count_set *set) {
    size_t counts = 0;
    for (size_t i = 0; i < set->length; i++)
        counts += (size_t)MIN(set->intervals[i].high - set->intervals[i].low, LONGEST_SPELLED) + 1;
    return counts;
}

static char *new_text(ndlife_context *context, const struct rule *rule) {
    size_t numbers = most_printed(&rule->birth) + most_printed(&rule->survival) + rule->dims;
    return memory_new(context, FRAME_BYTES + numbers * COUNT_BYTES, 1);
}

static char *put_counts(char *at, const struct count_set *set, struct list_style style) {
    const char *separator = "";
    for (size_t i = 0; i < set->length; i++) {
        struct interval interval = set->intervals[i];
        bool spelled = interval.high - interval.low < style.longest_spelled;
        for (uint64_t count = interval.low; count <= (spelled ? interval.high : interval.low); count++) {
            at += sprintf(at, "%s%" PRIu64, separator, count);
            separator = style.separator;
        }
        if (!spelled) at += sprintf(at, "%s%" PRIu64, style.range, interval.high);
    }
    return at;
}

static bool at_most_one(const struct count_set *set) {
    return !set->length || (set->length == 1 && set->intervals->low == set->intervals->high);
}

static char *put_states(char *at, const struct rule *rule) {
    return rule->dying_states ? at + sprintf(at, "/%u", rule_states(rule)) : at;
}

static char *put_birth_survival(char *text, const struct rule *rule, uint64_t longest_spelled) {
    bool lists = rule_largest_count(rule) > 9;
    struct list_style style = {lists ? "," : "", "-", lists ? longest_spelled : LONGEST_SPELLED};
    // Without a comma anywhere, B12 would read back as 1 and 2.
    bool lone_comma = lists && at_most_one(&rule->birth) && at_most_one(&rule->survival);
    bool after_birth = rule->birth.length && rule->birth.intervals->low > 9;
    char *at = put_counts(stpcpy(text, "B"), &rule->birth, style);
    at = put_counts(stpcpy(at, lone_comma && after_birth ? ",/S" : "/S"), &rule->survival, style);
    at = put_states(stpcpy(at, lone_comma && !after_birth ? "," : ""), rule);
    return stpcpy(at, spellings[rule->neighbourhood].suffix);
}

/* Larger than Life's notation, with the middle cell counted (M1), as is usual. In it, survival on 0 means no
 * survival. */
static char *put_larger_than_life(char *text, const struct rule *rule) {
    struct interval birth = *rule->birth.intervals, survival = {0, 0};
    if (rule->survival.length)
        survival = (struct interval){rule->survival.intervals->low + 1, rule->survival.intervals->high + 1};
    return text + sprintf(text, "R%u,C%u,M1,S%" PRIu64 "..%" PRIu64 ",B%" PRIu64 "..%" PRIu64 ",N%s", rule->range,
                          rule->dying_states ? rule_states(rule) : 0, survival.low, survival.high, birth.low,
                          birth.high, spellings[rule->neighbourhood].ranged);
}

static char *put_hrot(char *text, const struct rule *rule) {
    struct list_style style = {",", "-", 1};
    char *at = put_counts(text + sprintf(text, "R%u,C%u,S", rule->range, rule_states(rule)), &rule->survival, style);
    at = put_counts(stpcpy(at, ",B"), &rule->birth, style);
    return rule->neighbourhood == MOORE ? at : at + sprintf(at, ",N%s", spellings[rule->neighbourhood].ranged);
}

static char *put_3d(char *text, const struct rule *rule) {
    struct list_style style = {",", "..", 2};
    char *at = put_counts(stpcpy(text, "3D"), &rule->survival, style);
    at = put_counts(stpcpy(at, "/"), &rule->birth, style);
    return stpcpy(put_states(at, rule), spellings[rule->neighbourhood].in_3d);
}

/* Golly's canonical form: the letters in alphabetical order, or a minus and the others if that is shorter. */
static char *put_shapes(char *at, const unsigned shapes[HENSEL_COUNTS]) {
    for (unsigned count = 0; count < HENSEL_COUNTS; count++) {
        if (!shapes[count]) continue;
        *at++ = (char)('0' + count);
        unsigned others = hensel_all_shapes(count) & ~shapes[count];
        bool excludes = __builtin_popcount(others) + 1 < __builtin_popcount(shapes[count]);
        if (others && excludes) *at++ = '-';
        for (unsigned named = excludes || !others ? others : shapes[count]; named; named &= named - 1)
            *at++ = hensel_letters(count)[__builtin_ctz(named)];
    }
    return at;
}

static char *put_hensel(char *text, const struct rule *rule) {
    struct hensel_rule hensel = hensel_from_table(rule);
    char *at = put_shapes(stpcpy(text, "B"), hensel.shapes[0]);
    return put_states(put_shapes(stpcpy(at, "/S"), hensel.shapes[1]), rule);
}

static char *put_map(char *text, const struct rule *rule) {
    uint8_t digits[MAP_MOST_DIGITS] = {0};
    for (unsigned i = 0; i < ARRANGEMENTS; i++) {
        unsigned bit = map_bit(rule->map_cells, i);
        if (rule_table_holds(rule, i)) digits[bit / MAP_DIGIT_BITS] |= 1 << (MAP_DIGIT_BITS - 1 - bit % MAP_DIGIT_BITS);
    }
    char *at = stpcpy(text, "MAP");
    for (size_t i = 0; i < map_digits(rule->map_cells); i++) *at++ = MAP_DIGITS[digits[i]];
    return put_states(at, rule);
}

static void put_grid(char *at, const struct rule *rule) {
    const struct grid *grid = &rule->grid;
    if (!grid_is_bounded(grid)) return;
    at += sprintf(at, ":%c", grid_letter(grid->topology));
    for (unsigned axis = 0; axis < (grid->topology == SPHERE ? 1 : rule->dims); axis++) {
        at += sprintf(at, "%s%" PRId64, axis ? "," : "", grid->sides[axis]);
        if (axis != grid->skewed_axis) continue;
        if (grid->topology == KLEIN_BOTTLE) at = stpcpy(at, "*");
        if (grid->shift) at += sprintf(at, "%+" PRId64, grid->shift);
    }
}

static char *put_rule(char *text, const struct rule *rule, uint64_t longest_spelled) {
    if (rule->has_table) return rule->map_cells ? put_map(text, rule) : put_hensel(text, rule);
    if (rule->range == 1 && rule->neighbourhood != DISC)
        return spellings[rule->neighbourhood].suffix ? put_birth_survival(text, rule, longest_spelled)
                                                     : put_3d(text, rule);
    return rule->birth.length == 1 && rule->survival.length <= 1 ? put_larger_than_life(text, rule)
                                                                 : put_hrot(text, rule);
}

char *rule_notation(ndlife_context *context, const struct rule *rule) {
    char *text = new_text(context, rule);
    if (text) put_grid(put_rule(text, rule, LONGEST_SPELLED), rule);
    return text;
}

char *rule_with_ranges(ndlife_context *context, const struct rule *rule) {
    char *text = new_text(context, rule);
    if (text) put_grid(put_rule(text, rule, 2), rule);
    return text;
}

char *rule_in_3d_notation(ndlife_context *context, const struct rule *rule) {
    char *text = new_text(context, rule);
    if (text) put_grid(put_3d(text, rule), rule);
    return text;
}

/* Of the rules that can run, only Moore's of range 1 has a count past 64 bits. Each further axis turns n into 3 (n + 1)
 * - 1. */
static struct big exact_neighbours(const struct rule *rule) {
    if (rule_neighbours(rule) < UINT64_MAX) return (struct big){{rule_neighbours(rule)}};
    unsigned __int128 neighbours = 0;
    for (unsigned axis = 0; axis < rule->dims; axis++) neighbours = 3 * neighbours + 2;
    return (struct big){{(uint64_t)neighbours, (uint64_t)(neighbours >> 64)}};
}

static char *put_counts_in_words(char *text, const struct rule *rule) {
    if (rule->has_table) return stpcpy(text, "born and survives by the arrangement of its neighbours");
    struct list_style style = {", ", " to ", 4};
    char *at = put_counts(stpcpy(text, rule->birth.length ? "born on " : "never born"), &rule->birth, style);
    return put_counts(stpcpy(at, rule->survival.length ? "; survives on " : "; never survives"), &rule->survival,
                      style);
}

char *rule_in_words(ndlife_context *context, const struct rule *rule) {
    static const char *const grids[] = {[UNBOUNDED] = "",
                                        [TORUS] = "; on a torus",
                                        [WALLS] = "; within walls",
                                        [KLEIN_BOTTLE] = "; on a Klein bottle",
                                        [CROSS_SURFACE] = "; on a cross-surface",
                                        [SPHERE] = "; on a sphere"};
    char *text = new_text(context, rule);
    if (!text) return NULL;
    struct big neighbours = exact_neighbours(rule);
    char *at = put_counts_in_words(text, rule);
    at += sprintf(at, "; %.40s neighbours", big_in_digits(&neighbours).text);
    if (rule->dying_states) at += sprintf(at, "; %u states", rule_states(rule));
    stpcpy(at, grids[rule->grid.topology]);
    return text;
}
