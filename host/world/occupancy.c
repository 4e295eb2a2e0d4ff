#include "world/occupancy.h"

static ndlife_status add_to_counters(void *user, const struct strips *strips) {
    struct block_counter *counters = user;
    for (unsigned i = 0; i < ENGINE_TYPES; i++)
        if (counters[i].sides) TRY(block_counter_add(&counters[i], strips));
    return NDLIFE_OK;
}

static unsigned first_with_blocks_of(const struct engine_type *type) {
    unsigned first = 0;
    while (engine_types[first]->block_sides != type->block_sides) first++;
    return first;
}

ndlife_status world_count_blocks(ndlife_world *world) {
    enum { GENERATIONS_TO_MOVE = 32 }; /* in which a glider leaves its brick */
    struct occupancy *occupancy = &world->placement.occupancy;
    if (occupancy->is_current) return NDLIFE_OK;
    struct block_counter counters[ENGINE_TYPES] = {0};
    int64_t sides[ENGINE_TYPES][NDLIFE_MAX_DIMS];
    for (unsigned i = 0; i < ENGINE_TYPES; i++) {
        if (!(world->placement.allowed >> i & 1) || !engine_types[i]->block_sides) continue;
        unsigned first = first_with_blocks_of(engine_types[i]);
        engine_types[i]->block_sides(world->rule.dims, sides[first]);
        counters[first].sides = sides[first];
    }
    TRY(world->engine ? engine_visit(world->engine, &whole_lattice, add_to_counters, counters)
                      : strip_log_replay(&world->pending.log, add_to_counters, counters));
    unsigned finest = 0;
    for (unsigned i = 0; i < ENGINE_TYPES; i++) {
        if (!counters[i].sides) continue;
        occupancy->blocks[i] = block_counter_estimate(&counters[i]) + pending_soup_blocks(&world->pending, sides[i]);
        if (!counters[finest].sides || occupancy->blocks[i] > occupancy->blocks[finest]) finest = i;
    }
    /* Cells that fill the same blocks as before are taken to be at rest. */
    if (world->age >= occupancy->age + GENERATIONS_TO_MOVE)
        occupancy->rest = 1 - block_counter_difference(&counters[finest], &occupancy->finest);
    occupancy->finest = counters[finest];
    occupancy->finest.sides = NULL;
    occupancy->is_current = true;
    occupancy->age = world->age;
    return NDLIFE_OK;
}

double world_review_rest(ndlife_world *world, uint64_t population) {
    enum { STILL_REPEATS = 2, MEASURE_LASTS = 16 /* times its age */ };
    struct occupancy *occupancy = &world->placement.occupancy;
    const struct engine *engine = world->engine;
    if (!engine) return 0;
    if (world->age != occupancy->review.age) {
        bool is_same = population == occupancy->review.population && engine->blocks == occupancy->review.blocks;
        occupancy->review.repeats = is_same ? occupancy->review.repeats + 1 : 0;
    }
    occupancy->review.age = world->age;
    occupancy->review.population = population;
    occupancy->review.blocks = engine->blocks;
    if (engine->activity > 0) {
        occupancy->rest = occupancy->measured_rest = 1 - engine->activity;
        occupancy->measured_age = world->age;
    }
    /* Oscillators stay in their blocks, but most cannot sleep. So a measurement overrules the guesses for a time. */
    if (world->age / MEASURE_LASTS < occupancy->measured_age) return occupancy->measured_rest;
    if (occupancy->review.repeats >= STILL_REPEATS) occupancy->rest = 1;
    return occupancy->rest;
}

double world_blocks(const ndlife_world *world, const struct engine_type *type, double population) {
    if (!type->block_sides) return 0;
    if (world->engine && world->engine->type->block_sides == type->block_sides) return world->engine->blocks;
    int64_t sides[NDLIFE_MAX_DIMS];
    type->block_sides(world->rule.dims, sides);
    double fewest = population;
    for (unsigned axis = 0; axis < world->rule.dims; axis++) fewest /= (double)sides[axis];
    const double *counted = world->placement.occupancy.blocks;
    double blocks = counted[first_with_blocks_of(type)];
    if (world->engine && world->engine->type->block_sides) {
        double own = counted[first_with_blocks_of(world->engine->type)];
        if (own > 0 && blocks > own) blocks *= MAX(world->engine->blocks / own, 1);
    }
    return MIN(MAX(blocks, fewest), population);
}
