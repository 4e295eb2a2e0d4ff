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

/* These come from memory_new. */
char *rule_notation(ndlife_context *context, const struct rule *rule);
/* For people: "B13,14,17-19/S13-26", where rule_notation spells out each count. Both read back. */
char *rule_with_ranges(ndlife_context *context, const struct rule *rule);
/* "born on 3; survives on 2, 3; 8 neighbours". */
char *rule_in_words(ndlife_context *context, const struct rule *rule);
/* "3D5..7/6", for a rule of range 1 in 3D that is not a disc. */
char *rule_in_3d_notation(ndlife_context *context, const struct rule *rule);

#endif
