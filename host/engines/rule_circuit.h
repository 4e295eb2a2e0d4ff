/* A rule of the range-1 Moore neighbourhood, in the form that kernels/common/rule_circuits.h applies. */
#ifndef NDLIFE_ENGINES_RULE_CIRCUIT_H
#define NDLIFE_ENGINES_RULE_CIRCUIT_H

#include "base/context.h"
#include "rule/rule.h"

/* The `refusal` of an engine that uses these circuits. */
const char *rule_circuit_refusal(const struct rule *rule);
/* The bits that a saturating total needs for this rule, and at least 3. */
uint32_t rule_circuit_planes(const struct rule *rule);
/* The constant, at least `planes`, for which a kernel that sums an axis at a time is built. */
uint32_t rule_circuit_most_planes(uint32_t planes);
/* Two masks up to 3D, else a count and the toggles; at least two words. From memory_new, so NULL without memory. */
uint32_t *rule_circuit_words(ndlife_context *context, const struct rule *rule, size_t *count);
/* The toggles in any dimension, for any neighbourhood. */
uint32_t *rule_circuit_toggles(ndlife_context *context, const struct rule *rule, size_t *count);
/* Whether it is B3/S23 in at most 3D, which has circuits of its own. */
bool rule_circuit_is_life(const struct rule *rule);

#endif
