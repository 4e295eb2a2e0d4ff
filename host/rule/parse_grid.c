/* Golly's suffix for a bounded grid, with a side for each of any number of axes: T64,64,0, P100, K30*+1,20. */
#include "rule/parser.h"

#include <string.h>

/* A side, and the marks that may follow it. */
struct side {
    uint64_t length, shift;
    bool is_twisted, shifts_back;
};

static ndlife_status take_side(struct parser *parser, struct side *side) {
    bool is_read = parser_take_number(parser, &side->length);
    side->is_twisted = parser_take(parser, "*");
    side->shifts_back = parser_take(parser, "-");
    if (side->shifts_back || parser_take(parser, "+")) is_read &= parser_take_number(parser, &side->shift);
    if (!is_read || (*parser->at && *parser->at != ','))
        return REFUSE_RULE(parser, "%s", "a grid's sides are whole numbers between commas, as in :T64,64");
    if (side->length > GRID_MAX_SIDE || side->shift > GRID_MAX_SIDE)
        return REFUSE_RULE(parser, "%s", "a grid's sides and shift are at most 2^62");
    return NDLIFE_OK;
}

static ndlife_status take_sides(struct parser *parser, struct side *sides) {
    unsigned dims = parser->rule->dims, count = 0;
    do TRY(take_side(parser, &sides[count++]));
    while (count < dims && parser_take(parser, ","));
    for (const char *at = parser->at; *at; at++) count += *at == ',';
    if (count != 1 && parser->rule->grid.topology == SPHERE)
        return REFUSE_RULE(parser, "%s", "a sphere has one side, as in :S30");
    if (count != 1 && count != dims)
        return REFUSE_RULE(parser,
                           "the grid has %u sides, but the world has %u dimension%s; give one side, or one an axis",
                           count, dims, dims == 1 ? "" : "s");
    for (unsigned axis = count; axis < dims; axis++) sides[axis].length = sides->length;
    return NDLIFE_OK;
}

/* As in Golly, a Klein bottle with no * has it on its second side, and shifts by one, on an even side, or not at all.
 */
static ndlife_status set_skew(struct parser *parser, const struct side *sides) {
    struct grid *grid = &parser->rule->grid;
    bool is_klein = grid->topology == KLEIN_BOTTLE;
    if (parser->rule->dims != 2 || !sides[0].length || !sides[1].length)
        return REFUSE_RULE(parser, "%s", "a shifted or twisted grid needs 2 dimensions, both bounded");
    if (sides[0].is_twisted + sides[1].is_twisted > is_klein)
        return REFUSE_RULE(parser, "%s", "only a Klein bottle has a *, and on one side, as in :K30*,20");
    if (grid->topology >= CROSS_SURFACE && parser->rule->range > 1)
        return REFUSE_RULE(parser, "%s", "a cross-surface or a sphere needs a neighbourhood of range 1");
    unsigned axis = is_klein ? !sides[0].is_twisted : sides[1].shift != 0;
    if (sides[!axis].shift || (sides[axis].shift && !is_klein && grid->topology != TORUS))
        return REFUSE_RULE(parser, "%s", "only one side of a torus can shift, or the twisted side of a Klein bottle");
    int64_t shift = (int64_t)(sides[axis].shift % sides[axis].length);
    grid->shift = is_klein ? shift && sides[axis].length % 2 == 0 : sides[axis].shifts_back ? -shift : shift;
    grid->skewed_axis = axis;
    return NDLIFE_OK;
}

ndlife_status parser_take_grid(struct parser *parser) {
    struct grid *grid = &parser->rule->grid;
    for (enum topology topology = TORUS; !grid->topology && topology <= SPHERE; topology++)
        if (parser_take(parser, (char[]){to_lower(grid_letter(topology)), 0})) grid->topology = topology;
    if (!grid->topology)
        return REFUSE_RULE(parser, "%s",
                           "a grid is :T (torus), :P (walls), :K (Klein bottle), :C (cross-surface) or :S (sphere), "
                           "and its sides");
    struct side sides[NDLIFE_MAX_DIMS] = {{0}};
    TRY(take_sides(parser, sides));
    bool is_skewed = grid->topology > WALLS, is_bounded = false;
    for (unsigned axis = 0; axis < parser->rule->dims; axis++) {
        grid->sides[axis] = (int64_t)sides[axis].length;
        is_skewed |= sides[axis].is_twisted || sides[axis].shift;
        is_bounded |= sides[axis].length != 0;
    }
    if (is_skewed) return set_skew(parser, sides);
    if (!is_bounded) grid->topology = UNBOUNDED;
    return NDLIFE_OK;
}
