/* Rules to and from text. */
#ifndef NDLIFE_RULE_TEXT_H
#define NDLIFE_RULE_TEXT_H

#include "rule/rule.h"

/* Free the rule after a failure too. */
ndlife_status rule_parse(ndlife_context *context, const char *text, unsigned dims, struct rule *rule);
/* Warns of a rule that may have been meant otherwise. The warning that S12 means 1 and 2 is given only if
 * `was_typed`. */
ndlife_status rule_check(ndlife_context *context, const char *text, unsigned dims, bool was_typed);
void rule_free(ndlife_context *context, struct rule *rule);
/* The dimension that the notation itself implies: 3 after the prefix 3D, else 0. The text may be null. */
unsigned rule_own_dims(const char *text);

/* "B3/S23" and "born on 3; survives on 2, 3; 8 neighbours", from memory_new. */
char *rule_notation(ndlife_context *context, const struct rule *rule);
char *rule_in_words(ndlife_context *context, const struct rule *rule);
/* "3D5..7/6", from memory_new, for a rule of range 1 in 3D that is not a disc. */
char *rule_in_3d_notation(ndlife_context *context, const struct rule *rule);

#endif
