/* Rules that have names. */
#ifndef NDLIFE_RULE_NAMES_H
#define NDLIFE_RULE_NAMES_H

#include "base/context.h"

/* The name ends at a colon, if there is one. Case, spaces and punctuation are ignored. Of two rules that share it,
 * the one whose dimension is nearer to `dims` is taken. Null if there is none. */
const ndlife_named_rule *rule_called(const char *name, unsigned dims);

#endif
