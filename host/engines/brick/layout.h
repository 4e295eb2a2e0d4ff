/* Choosing the fields of a brick's key. brick/keys.h packs and unpacks them. */
#ifndef NDLIFE_ENGINES_BRICK_LAYOUT_H
#define NDLIFE_ENGINES_BRICK_LAYOUT_H

#include "base/box.h"
#include "brick/bricks.h"

void brick_sides(unsigned dims, int64_t *sides);
/* The fewest words that hold the cells in the box with margins for some generations. Spare bits widen the margins. */
struct brick_layout brick_layout_for(unsigned dims, const struct box *bounds);
/* Whether the layout can hold any cells in the box, and step them once. */
bool brick_layout_holds(const struct brick_layout *layout, unsigned dims, const struct box *bounds);
/* Sets the request's layout, and the offsets that follow from it. */
void brick_set_layout(struct brick_request *request, unsigned dims, const struct brick_layout *layout);

#endif
