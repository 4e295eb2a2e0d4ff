/* Finds a rule's notation, and checks what was read. */
#include "base/memory.h"
#include "rule/parser.h"
#include "rule/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define COMMA_HINT "each digit is one count, so for counts above 9 use commas, as in B10,/S21"

/* In order of precedence. */
static const struct notation *const notations[] = {&lua_3d_notation, &bays_notation,  &softology_notation,
                                                   &ranged_notation, &evans_notation, &birth_survival_notation};

static ndlife_status refuse_unknown(struct parser *parser) {
    const char *whole = parser->whole;
    const char *reason =
        "not a known rule; write birth and survival counts as in B3/S23, or B12/S11,15 for counts above 9";
    if (!strncmp(whole, "map", 3)) reason = "MAP rules are not supported, only counts of neighbours";
    if (whole[0] == 'w' && is_digit(whole[1])) reason = "Wolfram's rules are not supported, only counts of neighbours";
    if (!strncmp(whole, "busyboxes", 9)) reason = "Busy Boxes is another kind of automaton, and is not supported";
    if (!strcmp(whole, "445")) reason = "this is the five-state 4/4/5/M, and only two states are supported";
    return REFUSE_RULE(parser, "%s", reason);
}

static ndlife_status read_notation(struct parser *parser) {
    if (strchr(parser->whole, ':'))
        return REFUSE_RULE(parser, "%s", "bounded grids are not supported, since the lattice is unbounded");
    if (!strcmp(parser->whole, "life") || !strcmp(parser->whole, "lifehistory")) parser->whole = parser->at = "b3s23";
    for (size_t i = 0; i < COUNT_OF(notations); i++) {
        if (!notations[i]->matches(parser->whole)) continue;
        TRY(notations[i]->read(parser));
        if (*parser->at) break;
        return NDLIFE_OK;
    }
    return refuse_unknown(parser);
}

static ndlife_status check_counts(const struct parser *parser) {
    const struct rule *rule = parser->rule;
    const char *hint = parser->doubtful_digits ? "; " COMMA_HINT : "";
    if (count_set_holds(&rule->birth, 0))
        return REFUSE_RULE(parser, "B0 is not supported, since birth on 0 neighbours fills the whole lattice%s", hint);
    /* With a larger range, so many neighbours are refused later. */
    if (rule_largest_count(rule) == UINT64_MAX && rule->range == 1 && rule_neighbours(rule) == UINT64_MAX)
        return REFUSE_RULE(parser, "%s", "a count must be below 2^64 - 1");
    if (rule_largest_count(rule) > rule_neighbours(rule))
        return REFUSE_RULE(parser, "the count %" PRIu64 " is above the %" PRIu64 " neighbours that a cell has in %uD%s",
                           rule_largest_count(rule), rule_neighbours(rule), rule->dims, hint);
    return NDLIFE_OK;
}

/* False if only white space separates two numbers. */
static bool copy_plainly(const char *text, char *plain) {
    char *end = plain;
    for (const char *at = text; *at; at++) {
        if (isspace((unsigned char)*at)) continue;
        if (end > plain && is_digit(end[-1]) && is_digit(*at) && !is_digit(at[-1])) return false;
        *end++ = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    }
    return true;
}

static ndlife_status parse(struct parser *parser, unsigned dims) {
    *parser->rule = (struct rule){.dims = dims, .neighbourhood = MOORE, .range = 1};
    char *plain = memory_new(parser->context, strlen(parser->text) + 1, 1);
    if (!plain) return NDLIFE_OUT_OF_MEMORY;
    parser->whole = parser->at = plain;
    ndlife_status status = copy_plainly(parser->text, plain)
                               ? read_notation(parser)
                               : REFUSE_RULE(parser, "%s", "separate counts with commas, not spaces");
    memory_free(parser->context, plain);
    return status ? status : check_counts(parser);
}

ndlife_status rule_parse(ndlife_context *context, const char *text, unsigned dims, struct rule *rule) {
    return parse(&(struct parser){.context = context, .text = text, .rule = rule}, dims);
}

void rule_free(ndlife_context *context, struct rule *rule) {
    memory_free(context, rule->birth.intervals);
    memory_free(context, rule->survival.intervals);
    rule->birth = rule->survival = (struct count_set){0};
}

static const char *past_spaces(const char *text) {
    while (isspace((unsigned char)*text)) text++;
    return text;
}

unsigned rule_own_dims(const char *text) {
    if (!text || *past_spaces(text) != '3') return 0;
    char second = *past_spaces(past_spaces(text) + 1);
    return second == 'd' || second == 'D' ? 3 : 0;
}

unsigned ndlife_rule_dims(const char *rule) {
    return rule_own_dims(rule);
}

static ndlife_status warn_of_flat_world(const struct parser *parser) {
    unsigned dims = parser->rule->dims;
    char *notation = rule_notation(parser->context, parser->rule);
    if (!notation) return NDLIFE_OUT_OF_MEMORY;
    context_warn(
        parser->context,
        "rule '%.80s' is in a notation for 3D, but the world has %u dimension%s; ask for 3, or write %s if %u is meant",
        parser->text, dims, dims == 1 ? "" : "s", notation, dims);
    memory_free(parser->context, notation);
    return NDLIFE_OK;
}

ndlife_status rule_check(ndlife_context *context, const char *text, unsigned dims, bool was_typed) {
    struct rule read;
    struct parser parser = {.context = context, .text = text, .rule = &read};
    ndlife_status status = parse(&parser, dims);
    if (!status && was_typed && parser.doubtful_digits && rule_neighbours(&read) > 9)
        context_warn(context, "rule '%.80s': " COMMA_HINT, text);
    if (!status && parser.is_meant_for_3d && dims < 3) status = warn_of_flat_world(&parser);
    rule_free(context, &read);
    return status;
}

ndlife_status ndlife_rule_check(ndlife_context *context, const char *rule, unsigned dims) {
    if (dims < 1 || dims > NDLIFE_MAX_DIMS)
        return FAIL(context, NDLIFE_BAD_INPUT, "a rule has 1 to %d dimensions, not %u", NDLIFE_MAX_DIMS, dims);
    return rule_check(context, rule, dims, true);
}
