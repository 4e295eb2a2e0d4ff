/* A cursor over the cells of a patch map. */
#ifndef NDLIFE_ENGINES_FOLD_READ_H
#define NDLIFE_ENGINES_FOLD_READ_H

#include "engines/fold/patch_map.h"

/* With `classes_only`, each class gives one cell, whose folded coordinates are its distances in ascending order. */
ndlife_status patch_map_read(const struct patch_map *map, const struct box *box, bool classes_only,
                             ndlife_cursor **cursor);

#endif
