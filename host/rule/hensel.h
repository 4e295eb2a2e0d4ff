/* Hensel's letters, which name the arrangements of so many live neighbours, up to rotation and reflection. */
#ifndef NDLIFE_RULE_HENSEL_H
#define NDLIFE_RULE_HENSEL_H

#include "rule/rule.h"

enum { HENSEL_COUNTS = 9 };

/* The letters that may follow a count, in alphabetical order. There are none for 0 and 8, which have one shape. */
const char *hensel_letters(unsigned count);
unsigned hensel_count(unsigned arrangement);
/* The index of the arrangement's letter among those of its count. The centre is ignored. */
unsigned hensel_shape(unsigned arrangement);

/* For birth and for survival, and for each count, a set of shapes: bit i stands for letter i. */
struct hensel_rule {
    unsigned shapes[2][HENSEL_COUNTS];
};

unsigned hensel_all_shapes(unsigned count);
void hensel_to_table(const struct hensel_rule *hensel, struct rule *rule);
/* The table must be isotropic. */
struct hensel_rule hensel_from_table(const struct rule *rule);

#endif
