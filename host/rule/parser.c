#include "rule/parser.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool parser_take(struct parser *parser, const char *word) {
    if (strncmp(parser->at, word, strlen(word)) != 0) return false;
    parser->at += strlen(word);
    return true;
}

bool parser_take_number(struct parser *parser, uint64_t *number) {
    if (!is_digit(*parser->at)) return false;
    char *end;
    *number = strtoull(parser->at, &end, 10);
    parser->at = end;
    return true;
}

static ndlife_status allocate_intervals(struct parser *parser, struct count_set *set) {
    set->intervals = memory_new(parser->context, strlen(parser->at) + 1, sizeof *set->intervals);
    return set->intervals ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

static ndlife_status append(struct parser *parser, struct count_set *set, uint64_t low, uint64_t high) {
    if (high < low) return REFUSE_RULE(parser, "the counts from %" PRIu64 " to %" PRIu64 " run backwards", low, high);
    set->intervals[set->length++] = (struct interval){low, high};
    return NDLIFE_OK;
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

/* Whether the digits may have been meant as one number. People write separate counts in ascending order, so digits that
 * do not ascend are doubtful. So are 12 to 19, but not the common 23. */
static bool looks_like_a_number(const char *digits, size_t length) {
    for (size_t i = 1; i < length; i++)
        if (digits[i] <= digits[i - 1]) return true;
    return length == 2 && digits[0] == '1';
}

ndlife_status parser_take_digits(struct parser *parser, struct count_set *set) {
    TRY(allocate_intervals(parser, set));
    const char *digits = parser->at;
    for (; is_digit(*parser->at); parser->at++)
        TRY(append(parser, set, (uint64_t)(*parser->at - '0'), (uint64_t)(*parser->at - '0')));
    parser->doubtful_digits |= looks_like_a_number(digits, set->length);
    merge_intervals(set);
    return NDLIFE_OK;
}

ndlife_status parser_take_list(struct parser *parser, struct count_set *set) {
    TRY(allocate_intervals(parser, set));
    for (uint64_t low; parser_take_number(parser, &low);) {
        uint64_t high = low;
        const char *dash = parser->at;
        if ((parser_take(parser, "-") || parser_take(parser, "..")) && !parser_take_number(parser, &high))
            parser->at = dash;
        TRY(append(parser, set, low, high));
        parser_take(parser, ",");
    }
    merge_intervals(set);
    return NDLIFE_OK;
}

ndlife_status parser_set_interval(struct parser *parser, struct count_set *set, uint64_t low, uint64_t high) {
    TRY(allocate_intervals(parser, set));
    return append(parser, set, low, high);
}

ndlife_status parser_set_states(struct parser *parser, uint64_t states) {
    if (states < 2 || states > RULE_MAX_STATES)
        return REFUSE_RULE(parser, "a rule has 2 to %d states, the dead one included, not %" PRIu64, RULE_MAX_STATES,
                           states);
    parser->rule->dying_states = (unsigned)states - 2;
    return NDLIFE_OK;
}

ndlife_status parser_take_states(struct parser *parser, const char *marker) {
    const char *start = parser->at;
    uint64_t states;
    if (parser_take(parser, marker) && parser_take_number(parser, &states)) {
        if (parser->has_states) return REFUSE_RULE(parser, "%s", "the number of states is given twice");
        parser->has_states = true;
        return parser_set_states(parser, states);
    }
    parser->at = start;
    return NDLIFE_OK;
}

bool parser_take_neighbourhood_field(struct parser *parser) {
    static const char *const fields[] = {"/moore", "/m", "/vonneumann", "/von-neumann", "/neumann", "/vn", "/v", "/n"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!parser_take(parser, fields[i])) continue;
        parser->rule->neighbourhood = fields[i][1] == 'm' ? MOORE : VON_NEUMANN;
        return true;
    }
    return false;
}
