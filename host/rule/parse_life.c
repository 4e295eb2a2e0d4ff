/* B3/S23 and its relatives: 23/3, B2/S34H, with Hensel's letters B2-a/S12, and with a number of states 345/2/4,
 * B2/S345/C4 and g4b2s345. */
#include "rule/hensel.h"
#include "rule/parser.h"

#include <string.h>

static bool matches(const char *whole) {
    if (whole[0] == 'g') return is_digit(whole[1]);
    if (whole[0] == 'b' || whole[0] == 's') return !whole[1] || is_digit(whole[1]) || strchr("/_bs", whole[1]);
    return (is_digit(whole[0]) || whole[0] == '/') && strchr(whole, '/');
}

#define LETTERS "aceijknqrtwyz"

static bool has_hensel_letters(const char *whole) {
    for (const char *at = whole; *at; at++)
        if (is_digit(*at) && strspn(at + 1 + (at[1] == '-'), LETTERS)) return true;
    return false;
}

static ndlife_status take_shapes(struct parser *parser, unsigned shapes[HENSEL_COUNTS]) {
    while (is_digit(*parser->at)) {
        unsigned count = (unsigned)(*parser->at++ - '0'), named = 0;
        if (count >= HENSEL_COUNTS)
            return REFUSE_RULE(parser, "the count %u is above the 8 neighbours that Hensel's letters describe", count);
        const char *letters = hensel_letters(count);
        bool excludes = parser_take(parser, "-");
        for (; strspn(parser->at, LETTERS); parser->at++) {
            const char *letter = strchr(letters, *parser->at);
            if (!letter)
                return REFUSE_RULE(parser, "'%c' is not among Hensel's letters for %u neighbours (%s)", *parser->at,
                                   count, *letters ? letters : "there are none");
            named |= 1U << (letter - letters);
        }
        shapes[count] |= excludes || !named ? hensel_all_shapes(count) & ~named : named;
    }
    return NDLIFE_OK;
}

/* `hensel` is null unless the rule has letters. A comma or a range anywhere means that both lists hold whole numbers,
 * not single digits. */
static ndlife_status take_counts(struct parser *parser, struct hensel_rule *hensel, bool is_survival) {
    if (hensel) return take_shapes(parser, hensel->shapes[is_survival]);
    struct count_set *set = is_survival ? &parser->rule->survival : &parser->rule->birth;
    const char *mark = strpbrk(parser->whole, ",-.");
    bool has_lists = mark && strncmp(mark, "-neumann", strlen("-neumann")) != 0;
    return has_lists ? parser_take_list(parser, set) : parser_take_digits(parser, set);
}

static ndlife_status take_lettered(struct parser *parser, struct hensel_rule *hensel) {
    bool birth_first = *parser->at++ == 'b';
    const char *second = birth_first ? "s" : "b";
    const char *mark = strpbrk(parser->whole, ",-.");
    if (mark && *mark == ',' && mark[1] == *second && !strpbrk(mark + 1, ",-."))
        return REFUSE_RULE(parser, "%s", "put a slash between B and S: B3/S23, or B3,/S23 for a count of twenty-three");
    TRY(take_counts(parser, hensel, !birth_first));
    if (*parser->at && strchr("/_", *parser->at) && (parser->at[1] == *second || !parser->at[1])) parser->at++;
    return parser_take(parser, second) ? take_counts(parser, hensel, birth_first) : NDLIFE_OK;
}

static ndlife_status take_bare(struct parser *parser, struct hensel_rule *hensel) {
    TRY(take_counts(parser, hensel, true));
    return parser_take(parser, "/") ? take_counts(parser, hensel, false) : NDLIFE_OK;
}

/* Letters that spell out whole counts leave a rule that every engine runs. */
static ndlife_status set_shapes(struct parser *parser, const struct hensel_rule *hensel) {
    if (parser->rule->neighbourhood != MOORE)
        return REFUSE_RULE(parser, "%s", "Hensel's letters need the Moore neighbourhood");
    char digits[2][HENSEL_COUNTS + 1] = {{0}};
    for (unsigned is_survival = 0; is_survival < 2; is_survival++) {
        for (unsigned count = 0, length = 0; count < HENSEL_COUNTS; count++) {
            unsigned shapes = hensel->shapes[is_survival][count];
            if (shapes) digits[is_survival][length++] = (char)('0' + count);
            if ((!shapes || shapes == hensel_all_shapes(count)) && parser->rule->dims == 2) continue;
            hensel_to_table(hensel, parser->rule);
            return NDLIFE_OK;
        }
    }
    TRY(parser_take_digits(&(struct parser){.context = parser->context, .at = digits[0]}, &parser->rule->birth));
    return parser_take_digits(&(struct parser){.context = parser->context, .at = digits[1]}, &parser->rule->survival);
}

static void take_neighbourhood(struct parser *parser) {
    if (parser->rule->neighbourhood != MOORE || parser_take_neighbourhood_field(parser)) return;
    if (parser_take(parser, "v"))
        parser->rule->neighbourhood = VON_NEUMANN;
    else if (parser_take(parser, "h"))
        parser->rule->neighbourhood = HEXAGONAL;
}

static ndlife_status read_rule(struct parser *parser) {
    static const char *const state_markers[] = {"/", "/c", "/g"};
    struct hensel_rule shapes = {{{0}}}, *hensel = has_hensel_letters(parser->whole) ? &shapes : NULL;
    TRY(parser_take_states(parser, "g"));
    bool is_lettered = *parser->at == 'b' || *parser->at == 's';
    if (!is_lettered && parser->at > parser->whole)
        return REFUSE_RULE(parser, "%s", "birth and survival must follow the states, as in g2b3s23");
    TRY(is_lettered ? take_lettered(parser, hensel) : take_bare(parser, hensel));
    take_neighbourhood(parser);
    for (size_t i = 0; i < COUNT_OF(state_markers); i++) TRY(parser_take_states(parser, state_markers[i]));
    take_neighbourhood(parser);
    if (hensel) return set_shapes(parser, hensel);
    if (parser->rule->neighbourhood == HEXAGONAL && parser->rule->dims != 2)
        return REFUSE_RULE(parser, "the hexagonal neighbourhood is 2D, not %uD; for 12 spheres in 3D write 3D3/3H",
                           parser->rule->dims);
    return NDLIFE_OK;
}

const struct notation birth_survival_notation = {matches, read_rule};
