/* The notations that were made for 3D: 3D.lua's 3D5..7/6, Bays's 5766 and Softology's 5-7/6/2/M. */
#include "rule/parser.h"

#include <string.h>

static ndlife_status take_survival_and_birth(struct parser *parser) {
    TRY(parser_take_list(parser, &parser->rule->survival));
    if (!parser_take(parser, "/")) return REFUSE_RULE(parser, "%s", "a / must follow the survival counts");
    return parser_take_list(parser, &parser->rule->birth);
}

static bool looks_like_lua(const char *whole) {
    return !strncmp(whole, "3d", 2);
}

static ndlife_status read_lua(struct parser *parser) {
    static const struct {
        const char *letter;
        enum neighbourhood neighbourhood;
    } suffixes[] = {{"f", VON_NEUMANN}, {"v", VON_NEUMANN}, {"c", CORNERS}, {"e", EDGES}, {"h", HEXAHEDRAL}};
    struct rule *rule = parser->rule;
    parser_take(parser, "3d");
    TRY(take_survival_and_birth(parser));
    TRY(parser_take_states(parser, "/"));
    for (size_t i = 0; i < COUNT_OF(suffixes) && rule->neighbourhood == MOORE; i++)
        if (parser_take(parser, suffixes[i].letter)) rule->neighbourhood = suffixes[i].neighbourhood;
    bool extends = rule->neighbourhood == MOORE || rule->neighbourhood == VON_NEUMANN;
    if (rule->dims == 3 || (rule->dims > 3 && extends)) return NDLIFE_OK;
    return REFUSE_RULE(parser, "this is a rule for 3 dimensions, not %u", rule->dims);
}

const struct notation lua_3d_notation = {looks_like_lua, read_lua};

static bool looks_like_bays(const char *whole) {
    if (!strncmp(whole, "life", 4)) whole += 4;
    return strspn(whole, "0123456789") == 4 && !whole[4];
}

static ndlife_status read_bays(struct parser *parser) {
    parser_take(parser, "life");
    uint64_t limits[4];
    parser->is_meant_for_3d = strcmp(parser->at, "2333") != 0; /* that is Conway's Life */
    for (size_t i = 0; i < COUNT_OF(limits); i++) limits[i] = (uint64_t)(*parser->at++ - '0');
    TRY(parser_set_interval(parser, &parser->rule->survival, limits[0], limits[1]));
    return parser_set_interval(parser, &parser->rule->birth, limits[2], limits[3]);
}

const struct notation bays_notation = {looks_like_bays, read_bays};

static bool looks_like_softology(const char *whole) {
    size_t slashes = 0;
    for (const char *at = whole; *at; at++) slashes += *at == '/';
    return slashes == 3 && (is_digit(*whole) || *whole == '/');
}

static ndlife_status read_softology(struct parser *parser) {
    parser->is_meant_for_3d = true;
    TRY(take_survival_and_birth(parser));
    TRY(parser_take_states(parser, "/"));
    if (!parser->has_states)
        return REFUSE_RULE(parser, "%s", "expected survival/birth/states/neighbourhood, as in 5-7/6/2/M");
    if (parser_take_neighbourhood_field(parser)) return NDLIFE_OK;
    return REFUSE_RULE(parser, "%s", "the neighbourhood must be M (Moore), or N or VN (von Neumann)");
}

const struct notation softology_notation = {looks_like_softology, read_softology};
