/* Symmetric soups. Each cell of the block takes the random draw of the first cell that the symmetry maps it to.
 *
 * A name is one of apgsearch's, which act on x and y: C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1,
 * D4_+2, D4_+4, D4_x1, D4_x4, D8_1 or D8_4. It shortens a side by one where its centre needs that. Or it is terms such
 * as mirror-xz joined by +, which keep the sides. A term without axes takes all of the soup's.
 *
 *     mirror   reflects each axis by itself        swap    exchanges any two of the axes
 *     invert   reflects the axes together          cycle   takes each axis to the next
 *     rotate   turns by a quarter, in the plane of any two of the axes */
#ifndef NDLIFE_ANALYSIS_SEARCH_SYMMETRY_H
#define NDLIFE_ANALYSIS_SEARCH_SYMMETRY_H

#include "analysis/search/settings.h"

struct symmetry {
    char name[128];                  /* the same however it was typed */
    uint32_t sides[SEARCH_MAX_DIMS]; /* of the block, and 1 on the axes that it lacks */
    uint32_t *draws;                 /* for each cell, x fastest; from memory_new */
};

/* The size must hold fewer than 2^32 cells. Free `draws` after a failure too. */
ndlife_status symmetry_new(ndlife_context *context, const char *name, const uint64_t *size, unsigned axes,
                           struct symmetry *symmetry);

#endif
