/* Moving a world's cells into a new engine. */
#ifndef NDLIFE_WORLD_MIGRATION_H
#define NDLIFE_WORLD_MIGRATION_H

#include "world/world.h"

/* Moves the cells, pending or not, and prepares the engine for `horizon` generations. A failure leaves them where they
 * were. */
ndlife_status world_migrate(ndlife_world *world, const struct engine_type *type, uint64_t horizon);
/* The same without preparing the engine, for when there is no memory for that beside the old one. */
ndlife_status world_evacuate(ndlife_world *world, const struct engine_type *type);
/* Prepares the present engine. */
ndlife_status world_prepare_engine(ndlife_world *world, uint64_t horizon);

#endif
