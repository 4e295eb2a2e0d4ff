/* What the readers of the rule notations share. */
#ifndef NDLIFE_RULE_PARSER_H
#define NDLIFE_RULE_PARSER_H

#include "rule/rule.h"

struct parser {
    ndlife_context *context;
    const char *text;       /* as given, for messages */
    const char *whole, *at; /* a copy that is lower case and has no spaces, and the position in it */
    const char *cased;      /* the same copy with its case kept */
    bool doubtful_digits;   /* digits that were read as separate counts may have been meant as one number */
    bool is_meant_for_3d;   /* by its notation, which does not set the dimension */
    bool has_states;        /* their number has been read */
    struct rule *rule;
};

#define REFUSE_RULE(parser, format, ...)                                                                               \
    FAIL((parser)->context, NDLIFE_BAD_INPUT, "rule '%.80s': " format, (parser)->text, __VA_ARGS__)

static inline bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static inline char to_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* These step over what they find, and are false if it is not there. A number saturates. */
bool parser_take(struct parser *parser, const char *word);
bool parser_take_number(struct parser *parser, uint64_t *number);

/* Each of these fills a set, once: from "236", from "2,3,6-9,12..15", or from its two ends. */
ndlife_status parser_take_digits(struct parser *parser, struct count_set *set);
ndlife_status parser_take_list(struct parser *parser, struct count_set *set);
ndlife_status parser_set_interval(struct parser *parser, struct count_set *set, uint64_t low, uint64_t high);

ndlife_status parser_set_states(struct parser *parser, uint64_t states);
/* The number of states, if the marker and a number come next. */
ndlife_status parser_take_states(struct parser *parser, const char *marker);
/* "/M", "/Von Neumann" and the like. */
bool parser_take_neighbourhood_field(struct parser *parser);
/* All that follows the colon. The rest of the rule must have been read. */
ndlife_status parser_take_grid(struct parser *parser);

/* The first notation whose `matches` accepts the text must read all of it, or refuse it. */
struct notation {
    bool (*matches)(const char *whole);
    ndlife_status (*read)(struct parser *parser);
};

extern const struct notation lua_3d_notation, bays_notation, softology_notation, ranged_notation, evans_notation,
    map_notation, birth_survival_notation;

#endif
