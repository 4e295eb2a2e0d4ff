/* The kernels on bricks that serve every kind of key and rule. */
#include "brick/query.h"
#include "brick/ranges.h"
#include "brick/rewrite.h"

BRICK_KERNEL(plan, u32, plan_ranges(&bricks, group))
BRICK_KERNEL(gather, struct reduction, gather_slot(&bricks, group, &shared))
BRICK_KERNEL(rewrite, struct rewrite_memory, rewrite_range(&bricks, group, &shared))
BRICK_KERNEL(count, struct reduction, sum_bricks(&bricks, group, false, &shared))
BRICK_KERNEL(digest, struct reduction, sum_bricks(&bricks, group, true, &shared))
BRICK_KERNEL(bounds, struct reduction, bound_bricks(&bricks, group, &shared))
BRICK_KERNEL(density, u32, bin_bricks(&bricks, group))
