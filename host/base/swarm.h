/* A swarm is a soup whose copies are all of one pattern. The functions of soup.h call these for one. */
#ifndef NDLIFE_BASE_SWARM_H
#define NDLIFE_BASE_SWARM_H

#include "base/soup_recipe.h"
#include "base/strips.h"

ndlife_status swarm_check(ndlife_context *context, const struct soup *swarm);
/* Takes no account of the box. */
struct box swarm_bounds(const struct soup *swarm);
void swarm_locate(const struct soup *swarm, uint64_t position, int64_t *cell);
double swarm_blocks(const struct soup *swarm, const int64_t *sides);
ndlife_status swarm_visit(ndlife_context *context, const struct soup *swarm, strips_fn *take, void *user);

#endif
