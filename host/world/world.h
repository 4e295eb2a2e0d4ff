/* A world: a rule, a generation, and cells that are pending until an engine is chosen to hold them. */
#ifndef NDLIFE_WORLD_WORLD_H
#define NDLIFE_WORLD_WORLD_H

#include "base/block_counter.h"
#include "engines/registry.h"
#include "world/pending.h"

/* The latest count of the blocks that the cells fill. */
struct occupancy {
    double blocks[ENGINE_TYPES]; /* at the first engine with each shape of block */
    struct block_counter finest; /* of the shape with the most blocks, to compare with the next count */
    bool is_current;             /* the cells have not changed since */
    uint64_t age;                /* of the world then */
    double rest;                 /* the share of the world that has stopped changing */

    /* What an engine that lets cells sleep has last measured, and when. */
    double measured_rest;
    uint64_t measured_age;
    /* The world at the latest review, and how many in a row have found it the same. */
    struct {
        uint64_t age, population, repeats;
        double blocks;
    } review;
};

/* How long the jumps of an engine with a tree are. */
struct pace {
    uint64_t longest; /* a power of two; 0 while every step has been quick in one jump */
    double seconds;   /* of all jumps so far */
};

/* The account of a world's time with a tree, against what another engine would have taken. */
struct tree_trial {
    uint64_t planned_end;    /* the generation that the world was last prepared to reach */
    double seconds;          /* of stepping, on any engine */
    double last_ended;       /* the same, when the world last left the tree */
    double lost;             /* by the stays that have ended */
    double rival_seconds;    /* for a cell and generation on another engine */
    double rival_population; /* when that was found */
    struct tree_stay {
        double seconds, cell_generations;
        double grace; /* seconds, after the world has failed to leave */
    } stay;
};

/* What the choice of engine remembers. */
struct placement {
    engine_set allowed;   /* by the context and the rule */
    engine_set failed;    /* at some time, so the world does not move there for speed */
    engine_set exhausted; /* ran out of memory at this generation */
    struct occupancy occupancy;
    uint64_t reviewed_population; /* of the pending cells */
    size_t reviewed_bytes;        /* of an engine that is being loaded */
    bool reserve_is_spent;
    bool began_as_tree; /* and is one still */
    struct pace pace;
    struct tree_trial trial;
};

/* Answers that last until the cells change. */
struct answers {
    bool has_population, has_bounds, has_digest;
    struct big population;
    uint64_t digest;
};

struct ndlife_world {
    ndlife_context *context;
    struct rule rule;
    char *notation, *with_ranges, *words;
    uint64_t generation;
    uint64_t age; /* generations stepped */

    struct pending pending;
    struct engine *engine;
    bool engine_is_prepared; /* nothing was added or cleared since */
    struct placement placement;
    unsigned open_cursors;

    struct box bounds; /* holds every live cell; tightly only if known.has_bounds */
    struct answers known;
    struct big_digits population_text;
};

static inline bool world_has_choice(const ndlife_world *world) {
    return __builtin_popcount(world->placement.allowed) > 1;
}

ndlife_status world_check_no_cursor(ndlife_world *world);
/* Call before changing the cells. It checks that too. */
ndlife_status world_begin_change(ndlife_world *world);
/* Brings known.population up to date. The world must have a prepared engine. */
ndlife_status world_update_population(ndlife_world *world);

#endif
