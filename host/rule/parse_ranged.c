/* The notations with a range: Larger than Life, HROT and Evans's five numbers. */
#include "rule/parser.h"

#include <inttypes.h>
#include <string.h>

static ndlife_status set_range(struct parser *parser, uint64_t range) {
    if (range < 1 || range > RULE_MAX_RANGE)
        return REFUSE_RULE(parser, "the range must be 1 to %d, not %" PRIu64, RULE_MAX_RANGE, range);
    parser->rule->range = (unsigned)range;
    return NDLIFE_OK;
}

/* From counts that include the cell itself to counts of neighbours. A live cell never counts 0, and a dead one never
 * the whole neighbourhood, though both may be stated. */
static void discount_middle(struct rule *rule) {
    struct count_set *survival = &rule->survival, *birth = &rule->birth;
    size_t kept = 0;
    for (size_t i = 0; i < survival->length; i++) {
        struct interval counts = survival->intervals[i];
        if (counts.high) survival->intervals[kept++] = (struct interval){MAX(counts.low, 1) - 1, counts.high - 1};
    }
    survival->length = kept;
    if (!birth->length) return;
    struct interval *last = &birth->intervals[birth->length - 1];
    if (!last->high || last->high - 1 != rule_neighbours(rule)) return;
    if (last->low == last->high--) birth->length--;
}

static bool looks_ranged(const char *whole) {
    return whole[0] == 'r' && is_digit(whole[1]) && strchr(whole, ',');
}

static bool take_field(struct parser *parser, const char *letter, uint64_t *value) {
    return parser_take(parser, letter) && parser_take_number(parser, value) && parser_take(parser, ",");
}

static ndlife_status take_neighbourhood(struct parser *parser) {
    struct rule *rule = parser->rule;
    if (!parser_take(parser, "n") || parser_take(parser, "m")) return NDLIFE_OK;
    if (parser_take(parser, "n"))
        rule->neighbourhood = VON_NEUMANN;
    else if (!parser_take(parser, "c"))
        return REFUSE_RULE(parser, "%s", "the supported neighbourhoods are NM (box), NN (diamond) and NC (disc)");
    else if (rule->range > 1 || rule->dims > 2) // a smaller disc is the box
        rule->neighbourhood = DISC;
    return NDLIFE_OK;
}

static ndlife_status refuse_form(struct parser *parser) {
    return REFUSE_RULE(parser, "%s",
                       "expected Larger than Life as in R5,C0,M1,S34..58,B34..45,NM, or HROT as in R2,C2,S6-9,12,B7-8");
}

static ndlife_status take_counts(struct parser *parser, const char *letter, struct count_set *set) {
    if (!parser_take(parser, letter)) return refuse_form(parser);
    TRY(parser_take_list(parser, set));
    if (!set->length) parser_take(parser, ",");
    return NDLIFE_OK;
}

static ndlife_status read_ranged(struct parser *parser) {
    uint64_t range, states, middle = 0;
    if (!take_field(parser, "r", &range) || !take_field(parser, "c", &states)) return refuse_form(parser);
    if (*parser->at == 'm' && (!take_field(parser, "m", &middle) || middle > 1)) return refuse_form(parser);
    TRY(set_range(parser, range));
    TRY(parser_set_states(parser, MAX(states, 2)));
    TRY(take_counts(parser, "s", &parser->rule->survival));
    TRY(take_counts(parser, "b", &parser->rule->birth));
    TRY(take_neighbourhood(parser));
    if (middle) discount_middle(parser->rule);
    return NDLIFE_OK;
}

const struct notation ranged_notation = {looks_ranged, read_ranged};

static bool looks_like_evans(const char *whole) {
    return strchr(whole, ',') && !whole[strspn(whole, "0123456789,")];
}

static ndlife_status read_evans(struct parser *parser) {
    uint64_t numbers[5];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if ((i && !parser_take(parser, ",")) || !parser_take_number(parser, &numbers[i]))
            return REFUSE_RULE(parser, "%s", "expected range, birth limits and survival limits, as in 5,34,45,34,58");
    TRY(set_range(parser, numbers[0]));
    TRY(parser_set_interval(parser, &parser->rule->birth, numbers[1], numbers[2]));
    TRY(parser_set_interval(parser, &parser->rule->survival, numbers[3], numbers[4]));
    discount_middle(parser->rule);
    return NDLIFE_OK;
}

const struct notation evans_notation = {looks_like_evans, read_evans};
