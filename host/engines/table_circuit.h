/* Turns the table of an isotropic or MAP rule into the circuit that kernels/tile/gates.h describes. */
#ifndef NDLIFE_ENGINES_TABLE_CIRCUIT_H
#define NDLIFE_ENGINES_TABLE_CIRCUIT_H

#include "base/context.h"
#include "rule/rule.h"

/* From memory_new, so NULL without memory. */
uint32_t *table_circuit_words(ndlife_context *context, const struct rule *rule, size_t *count);

#endif
