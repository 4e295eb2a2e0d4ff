/* What a step's code is built for. host/engines/tile/variants.h lists the kinds that exist. */
#ifndef NDLIFE_TILE_STEP_KIND_H
#define NDLIFE_TILE_STEP_KIND_H

#include "common/portable.h"

/* Up to 3D: the cell and its neighbours, with a bit for each direction. An octal digit is a row along x. */
enum stencil {
    MOORE_2D = 0777,
    VON_NEUMANN_2D = 0272,
    HEXAGONAL_2D = 0673,
    MOORE_3D = 0777777777,
    VON_NEUMANN_3D = 0020272020,
    CORNERS_3D = 0505020505,
    EDGES_3D = 0252525252,
    HEXAHEDRAL_3D = 0032376260,
    MOORE_ND = 0,
};

enum circuit {
    TOTAL_CIRCUIT, /* see common/rule_circuits.h */
    LIFE_CIRCUIT,  /* B3/S23 */
    TABLE_CIRCUIT, /* see tile/gates.h */
};

/* Everything here is a constant at each call, so that each kind gets code of its own. */
struct step_kind {
    u32 dims;   /* 2, 3, 4, or 5 for all above */
    u32 planes; /* of a total */
    enum stencil stencil;
    enum circuit circuit;
};

#endif
