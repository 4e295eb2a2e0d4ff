/* MAP and a table in base64, then perhaps a number of states. */
#include "rule/map.h"
#include "rule/parser.h"

#include <string.h>

static bool matches(const char *whole) {
    return !strncmp(whole, "map", 3);
}

/* A slash is a digit too, so only the length tells where the table ends. */
static bool has_form(const char *digits, unsigned cells) {
    if (strspn(digits, MAP_DIGITS) < map_digits(cells)) return false;
    const char *rest = digits + map_digits(cells);
    rest += strspn(rest, "=");
    return !*rest || (*rest == '/' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

static void decode(const char *digits, unsigned cells, struct rule *rule) {
    rule->has_table = true;
    rule->map_cells = cells;
    for (unsigned i = 0; i < ARRANGEMENTS; i++) {
        unsigned bit = map_bit(cells, i);
        uint64_t digit = strcspn(MAP_DIGITS, (char[]){digits[bit / MAP_DIGIT_BITS], 0});
        rule->table[i / 64] |= (digit >> (MAP_DIGIT_BITS - 1 - bit % MAP_DIGIT_BITS) & 1) << i % 64;
    }
}

static ndlife_status read_map(struct parser *parser) {
    static const unsigned forms[] = {MAP_MOORE, MAP_HEXAGONAL, MAP_VON_NEUMANN};
    parser_take(parser, "map");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!has_form(parser->at, forms[i])) continue;
        decode(parser->cased + (parser->at - parser->whole), forms[i], parser->rule);
        parser->at += map_digits(forms[i]);
        parser->at += strspn(parser->at, "=");
        return parser_take_states(parser, "/");
    }
    return REFUSE_RULE(parser, "%s", "MAP rules have 86 digits of base64, or 22 (hexagonal) or 6 (von Neumann)");
}

const struct notation map_notation = {matches, read_map};
