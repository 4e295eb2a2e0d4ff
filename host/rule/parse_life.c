/* B3/S23 and its relatives: 23/3, B2/S34H, and with a number of states 23/3/2, B3/S23/C2 and g2b3s23. */
#include "rule/parser.h"

#include <string.h>

static bool matches(const char *whole) {
    if (whole[0] == 'g') return is_digit(whole[1]);
    if (whole[0] == 'b' || whole[0] == 's') return !whole[1] || is_digit(whole[1]) || strchr("/_bs", whole[1]);
    return (is_digit(whole[0]) || whole[0] == '/') && strchr(whole, '/');
}

/* A comma or a range anywhere means that both lists hold whole numbers, not single digits. */
static ndlife_status take_counts(struct parser *parser, struct count_set *set) {
    return strpbrk(parser->whole, ",-.") ? parser_take_list(parser, set) : parser_take_digits(parser, set);
}

static ndlife_status take_lettered(struct parser *parser) {
    struct count_set *birth = &parser->rule->birth, *survival = &parser->rule->survival;
    bool birth_first = *parser->at++ == 'b';
    const char *second = birth_first ? "s" : "b";
    const char *mark = strpbrk(parser->whole, ",-.");
    if (mark && *mark == ',' && mark[1] == *second && !strpbrk(mark + 1, ",-."))
        return REFUSE_RULE(parser, "%s", "put a slash between B and S: B3/S23, or B3,/S23 for a count of twenty-three");
    TRY(take_counts(parser, birth_first ? birth : survival));
    if (*parser->at && strchr("/_", *parser->at) && (parser->at[1] == *second || !parser->at[1])) parser->at++;
    return parser_take(parser, second) ? take_counts(parser, birth_first ? survival : birth) : NDLIFE_OK;
}

static ndlife_status take_bare(struct parser *parser) {
    TRY(take_counts(parser, &parser->rule->survival));
    return parser_take(parser, "/") ? take_counts(parser, &parser->rule->birth) : NDLIFE_OK;
}

/* The number of states, if one of the markers and a number come next. */
static ndlife_status take_states(struct parser *parser, const char *const *markers) {
    const char *start = parser->at;
    for (uint64_t states; *markers; markers++, parser->at = start)
        if (parser_take(parser, *markers) && parser_take_number(parser, &states))
            return parser_expect_two_states(parser, states);
    return NDLIFE_OK;
}

static void take_neighbourhood(struct parser *parser) {
    if (parser->rule->neighbourhood != MOORE) return;
    if (parser_take(parser, "v"))
        parser->rule->neighbourhood = VON_NEUMANN;
    else if (parser_take(parser, "h"))
        parser->rule->neighbourhood = HEXAGONAL;
}

static bool is_at_hensel_letter(const struct parser *parser) {
    const char *letter = parser->at + (*parser->at == '-');
    return parser->at > parser->whole && is_digit(parser->at[-1]) && *letter && strchr("cekainyqjrtwz", *letter);
}

static ndlife_status read_rule(struct parser *parser) {
    TRY(take_states(parser, (const char *[]){"g", NULL}));
    bool is_lettered = *parser->at == 'b' || *parser->at == 's';
    if (!is_lettered && parser->at > parser->whole)
        return REFUSE_RULE(parser, "%s", "birth and survival must follow the states, as in g2b3s23");
    TRY(is_lettered ? take_lettered(parser) : take_bare(parser));
    if (is_at_hensel_letter(parser))
        return REFUSE_RULE(parser, "%s",
                           "Hensel's letters (isotropic rules) are not supported, only counts of neighbours");
    take_neighbourhood(parser);
    TRY(take_states(parser, (const char *[]){"/", "/c", "/g", NULL}));
    take_neighbourhood(parser);
    if (parser->rule->neighbourhood == HEXAGONAL && parser->rule->dims != 2)
        return REFUSE_RULE(parser, "the hexagonal neighbourhood is 2D, not %uD; for 12 spheres in 3D write 3D3/3H",
                           parser->rule->dims);
    return NDLIFE_OK;
}

const struct notation birth_survival_notation = {matches, read_rule};
