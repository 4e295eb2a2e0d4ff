/* Rules to and from text. */
#ifndef NDLIFE_CORE_RULE_TEXT_H
#define NDLIFE_CORE_RULE_TEXT_H

#include "base/rule.h"

/* Free the rule after a failure too. */
ndlife_status rule_parse(ndlife_context *context, const char *text, unsigned dims, struct rule *rule);
void rule_free(ndlife_context *context, struct rule *rule);

/* "B3/S23" and "born on 3; survives on 2, 3; 8 neighbours", from memory_new. */
char *rule_notation(ndlife_context *context, const struct rule *rule);
char *rule_in_words(ndlife_context *context, const struct rule *rule);

#endif
