#include "base/big.h"
#include "base/memory.h"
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

enum { LONGEST_SPELLED = 32, COUNT_BYTES = 24, FRAME_BYTES = 160 };

static char *new_text(ndlife_context *context, const struct rule *rule) {
    size_t counts = 0;
    for (const struct count_set *const *set = (const struct count_set *[]){&rule->birth, &rule->survival, NULL}; *set;
         set++)
        for (size_t i = 0; i < (*set)->length; i++)
            counts += (size_t)MIN((*set)->intervals[i].high - (*set)->intervals[i].low, LONGEST_SPELLED) + 1;
    return memory_new(context, FRAME_BYTES + counts * COUNT_BYTES, 1);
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

static void put_birth_survival(char *text, const struct rule *rule) {
    bool lists = rule_largest_count(rule) > 9;
    struct list_style style = {lists ? "," : "", "-", LONGEST_SPELLED};
    // Without a comma anywhere, B12 would read back as 1 and 2.
    bool lone_comma = lists && at_most_one(&rule->birth) && at_most_one(&rule->survival);
    bool after_birth = rule->birth.length && rule->birth.intervals->low > 9;
    char *at = put_counts(stpcpy(text, "B"), &rule->birth, style);
    at = put_counts(stpcpy(at, lone_comma && after_birth ? ",/S" : "/S"), &rule->survival, style);
    sprintf(at, "%s%s", lone_comma && !after_birth ? "," : "", spellings[rule->neighbourhood].suffix);
}

/* Larger than Life's notation, with the middle cell counted (M1), as is usual. In it, survival on 0 means no
 * survival. */
static void put_larger_than_life(char *text, const struct rule *rule) {
    struct interval birth = *rule->birth.intervals, survival = {0, 0};
    if (rule->survival.length)
        survival = (struct interval){rule->survival.intervals->low + 1, rule->survival.intervals->high + 1};
    sprintf(text, "R%u,C0,M1,S%" PRIu64 "..%" PRIu64 ",B%" PRIu64 "..%" PRIu64 ",N%s", rule->range, survival.low,
            survival.high, birth.low, birth.high, spellings[rule->neighbourhood].ranged);
}

static void put_hrot(char *text, const struct rule *rule) {
    struct list_style style = {",", "-", 1};
    char *at = put_counts(text + sprintf(text, "R%u,C2,S", rule->range), &rule->survival, style);
    at = put_counts(stpcpy(at, ",B"), &rule->birth, style);
    if (rule->neighbourhood != MOORE) sprintf(at, ",N%s", spellings[rule->neighbourhood].ranged);
}

char *rule_in_3d_notation(ndlife_context *context, const struct rule *rule) {
    char *text = new_text(context, rule);
    if (!text) return NULL;
    struct list_style style = {",", "..", 2};
    char *at = put_counts(stpcpy(text, "3D"), &rule->survival, style);
    at = put_counts(stpcpy(at, "/"), &rule->birth, style);
    sprintf(at, "%s", spellings[rule->neighbourhood].in_3d);
    return text;
}

char *rule_notation(ndlife_context *context, const struct rule *rule) {
    bool is_ranged = rule->range > 1 || rule->neighbourhood == DISC;
    if (!is_ranged && !spellings[rule->neighbourhood].suffix) return rule_in_3d_notation(context, rule);
    char *text = new_text(context, rule);
    if (!text) return NULL;
    if (!is_ranged)
        put_birth_survival(text, rule);
    else if (rule->birth.length == 1 && rule->survival.length <= 1)
        put_larger_than_life(text, rule);
    else
        put_hrot(text, rule);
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

char *rule_in_words(ndlife_context *context, const struct rule *rule) {
    char *text = new_text(context, rule);
    if (!text) return NULL;
    struct list_style style = {", ", " to ", 4};
    char *at = put_counts(stpcpy(text, rule->birth.length ? "born on " : "never born"), &rule->birth, style);
    at = put_counts(stpcpy(at, rule->survival.length ? "; survives on " : "; never survives"), &rule->survival, style);
    struct big neighbours = exact_neighbours(rule);
    sprintf(at, "; %.40s neighbours", big_in_digits(&neighbours).text);
    return text;
}
