#include "base/memory.h"
#include "core/rule_text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct parser {
    ndlife_context *context;
    const char *text; // as given, for messages
    const char *at;   // in a copy that is lower case and has no spaces
    bool has_lists;   // counts are whole numbers, not single digits
    struct rule *rule;
};

#define REFUSE(parser, format, ...)                                                                                    \
    FAIL((parser)->context, NDLIFE_BAD_INPUT, "rule '%.80s': " format, (parser)->text, __VA_ARGS__)

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool take(struct parser *parser, char letter) {
    if (*parser->at != letter) return false;
    parser->at++;
    return true;
}

static uint64_t take_count(struct parser *parser) {
    if (!parser->has_lists) return (uint64_t)(*parser->at++ - '0');
    char *end;
    uint64_t count = strtoull(parser->at, &end, 10);
    parser->at = end;
    return count;
}

static int by_low(const void *left, const void *right) {
    uint64_t a = ((const struct interval *)left)->low, b = ((const struct interval *)right)->low;
    return (a > b) - (a < b);
}

static void merge_intervals(struct count_set *set) {
    qsort(set->intervals, set->length, sizeof *set->intervals, by_low);
    size_t kept = 0;
    for (size_t i = 0; i < set->length; i++) {
        struct interval next = set->intervals[i];
        if (kept && next.low - (next.low > 0) <= set->intervals[kept - 1].high)
            set->intervals[kept - 1].high = MAX(set->intervals[kept - 1].high, next.high);
        else
            set->intervals[kept++] = next;
    }
    set->length = kept;
}

static ndlife_status take_counts(struct parser *parser, struct count_set *set) {
    set->intervals = memory_new(parser->context, strlen(parser->at), sizeof *set->intervals);
    if (!set->intervals) return NDLIFE_OUT_OF_MEMORY;
    while (is_digit(*parser->at)) {
        struct interval *interval = &set->intervals[set->length++];
        interval->low = interval->high = take_count(parser);
        if (parser->at[0] == '-' && is_digit(parser->at[1])) {
            parser->at++;
            interval->high = take_count(parser);
        }
        if (interval->high < interval->low)
            return REFUSE(parser, "the range %" PRIu64 "-%" PRIu64 " runs backwards", interval->low, interval->high);
        take(parser, ',');
    }
    merge_intervals(set);
    return NDLIFE_OK;
}

/* Why a rule that does not parse is not simulated; `rest` is the part that was not understood. */
static const char *reason_for_refusal(const char *whole, const char *rest) {
    if (strchr(whole, ':')) return "bounded grids are not supported, since the lattice is unbounded";
    if (whole[0] == 'r' && is_digit(whole[1])) return "Larger than Life and HROT rules are not supported";
    if (!strncmp(whole, "3d", 2)) return "3D.lua's notation is not supported; write birth and survival as in B6/S567";
    if ((whole[0] == 'g' && is_digit(whole[1])) || (rest[0] == '/' && is_digit(rest[1 + (rest[1] == 'c')])))
        return "rules with more than two states (Generations) are not supported";
    bool after_count = rest > whole && is_digit(rest[-1]);
    if (after_count && !strcmp(rest, "h")) return "the hexagonal neighbourhood is not supported";
    const char *letter = rest + (*rest == '-');
    if (after_count && *letter && strchr("cekainyqjrtwz", *letter))
        return "Hensel's letters (isotropic rules) are not supported, only counts of neighbours";
    return "not a known rule; write birth and survival counts as in B3/S23, or B12/S11,15 for counts above 9";
}

static ndlife_status take_rule(struct parser *parser) {
    const char *whole = parser->at;
    struct count_set *birth = &parser->rule->birth, *survival = &parser->rule->survival;
    bool understood = true;
    if (take(parser, 'b') || take(parser, 's')) {
        bool birth_first = *whole == 'b';
        char second = birth_first ? 's' : 'b';
        TRY(take_counts(parser, birth_first ? birth : survival));
        if (*parser->at && strchr("/_", *parser->at) && (parser->at[1] == second || !parser->at[1])) parser->at++;
        if (take(parser, second)) TRY(take_counts(parser, birth_first ? survival : birth));
    } else {
        TRY(take_counts(parser, survival));
        understood = take(parser, '/');
        if (understood) TRY(take_counts(parser, birth));
    }
    if (take(parser, 'v')) parser->rule->neighbourhood = VON_NEUMANN;
    return understood && !*parser->at ? NDLIFE_OK : REFUSE(parser, "%s", reason_for_refusal(whole, parser->at));
}

static ndlife_status check_counts(const struct parser *parser) {
    const struct rule *rule = parser->rule;
    if (count_set_holds(&rule->birth, 0))
        return REFUSE(parser, "B0 is not supported, since birth on 0 neighbours fills the whole lattice%s",
                      parser->has_lists || rule->dims < 3 ? "" : "; for counts above 9 use commas, as in B10,/S21");
    if (rule_largest_count(rule) > rule_neighbours(rule))
        return REFUSE(parser, "the count %" PRIu64 " is above the %" PRIu64 " neighbours that a cell has in %uD",
                      rule_largest_count(rule), rule_neighbours(rule), rule->dims);
    return NDLIFE_OK;
}

ndlife_status rule_parse(ndlife_context *context, const char *text, unsigned dims, struct rule *rule) {
    *rule = (struct rule){.dims = dims, .neighbourhood = MOORE, .range = 1};
    char *plain = memory_new(context, strlen(text) + 1, 1), *end = plain;
    if (!plain) return NDLIFE_OUT_OF_MEMORY;
    bool space_splits_counts = false;
    for (const char *at = text; *at; at++) {
        if (isspace((unsigned char)*at)) continue;
        space_splits_counts |= end > plain && is_digit(end[-1]) && is_digit(*at) && !is_digit(at[-1]);
        *end++ = (char)tolower((unsigned char)*at);
    }
    struct parser parser = {context, text, strcmp(plain, "life") ? plain : "b3s23", strpbrk(plain, ",-") != NULL, rule};
    ndlife_status status =
        space_splits_counts ? REFUSE(&parser, "%s", "separate counts with commas, not spaces") : take_rule(&parser);
    memory_free(context, plain);
    return status ? status : check_counts(&parser);
}

void rule_free(ndlife_context *context, struct rule *rule) {
    memory_free(context, rule->birth.intervals);
    memory_free(context, rule->survival.intervals);
    rule->birth = rule->survival = (struct count_set){0};
}
