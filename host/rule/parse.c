/* Finds a rule's notation, and checks what was read. */
#include "base/memory.h"
#include "rule/names.h"
#include "rule/parser.h"
#include "rule/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#define COMMA_HINT "each digit is one count, so for counts above 9 use commas, as in B10,/S21"

/* In order of precedence. */
static const struct notation *const notations[] = {&lua_3d_notation,        &bays_notation,  &softology_notation,
                                                   &ranged_notation,        &evans_notation, &map_notation,
                                                   &birth_survival_notation};

static ndlife_status refuse_unknown(struct parser *parser) {
    const char *whole = parser->whole;
    const char *reason = "not a known rule, and rule tables are not supported; write birth and survival counts as in "
                         "B3/S23, or B12/S11,15 for counts above 9, or a name that `ndlife rules` lists";
    if (whole[0] == 'w' && is_digit(whole[1])) reason = "Wolfram's rules are not supported";
    if (whole[0] == 'b' && is_digit(whole[1]) && strpbrk(whole, "omp") && whole[strlen(whole) - 1] == 'h')
        reason = "Callahan's letters for the hexagonal neighbourhood are not supported; write the rule as MAP";
    if (!strncmp(whole, "busyboxes", 9)) reason = "Busy Boxes is another kind of automaton, and is not supported";
    return REFUSE_RULE(parser, "%s", reason);
}

static ndlife_status read_notation(struct parser *parser) {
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
    if (rule->has_table && rule->dims != 2)
        return REFUSE_RULE(parser, "Hensel's letters and MAP rules are 2D, not %uD", rule->dims);
    if (count_set_holds(&rule->birth, 0) || rule_table_holds(rule, 0))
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
        *end++ = *at;
    }
    return true;
}

static void copy_in_lower_case(char *to, const char *from) {
    do *to++ = to_lower(*from);
    while (*from++);
}

/* "LifeHistory" and "B36/S23Super" add states that only annotate cells. */
static bool drop_annotation(char *whole) {
    static const char *const suffixes[] = {"history", "super"};
    for (size_t i = 0, length = strlen(whole); i < COUNT_OF(suffixes); i++) {
        if (length <= strlen(suffixes[i]) || strcmp(whole + length - strlen(suffixes[i]), suffixes[i]) != 0) continue;
        whole[length - strlen(suffixes[i])] = 0;
        return true;
    }
    return false;
}

static ndlife_status read_rule_and_grid(struct parser *parser, char *cased, char *whole) {
    if (!copy_plainly(parser->text, cased)) return REFUSE_RULE(parser, "%s", "separate counts with commas, not spaces");
    copy_in_lower_case(whole, cased);
    char *grid = whole, spelled[64];
    strsep(&grid, ":");
    bool is_annotated = drop_annotation(whole);
    const ndlife_named_rule *named = rule_called(whole, parser->rule->dims);
    if (named) copy_in_lower_case(spelled, named->rule);
    parser->cased = cased;
    parser->whole = parser->at = named ? spelled : whole;
    ndlife_status status = read_notation(parser);
    if (!status && is_annotated && parser->rule->dying_states)
        status = REFUSE_RULE(parser, "%s", "History and Super follow only a rule of two states");
    parser->doubtful_digits &= !named;
    parser->whole = parser->at = grid;
    return status || !grid ? status : parser_take_grid(parser);
}

static ndlife_status parse(struct parser *parser, unsigned dims) {
    *parser->rule = (struct rule){.dims = dims, .neighbourhood = MOORE, .range = 1};
    size_t bytes = strlen(parser->text) + 1;
    char *copies = memory_new(parser->context, 2, bytes);
    if (!copies) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = read_rule_and_grid(parser, copies, copies + bytes);
    memory_free(parser->context, copies);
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

static bool has_3d_prefix(const char *text) {
    return *past_spaces(text) == '3' && to_lower(*past_spaces(past_spaces(text) + 1)) == 'd';
}

/* A name that rules for 2D and 3D share implies nothing, so the start decides. */
unsigned ndlife_rule_dims(const char *rule) {
    if (!rule) return 0;
    unsigned sides = 1;
    for (const char *at = strchrnul(rule, ':'); *at; at++) sides += *at == ',';
    if (sides > 1 && sides <= NDLIFE_MAX_DIMS) return sides;
    const ndlife_named_rule *named = rule_called(rule, 2);
    return has_3d_prefix(rule) || (named && named->dims == 3) ? 3 : 0;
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
