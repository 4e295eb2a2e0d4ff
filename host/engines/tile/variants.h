/* The kinds of step that tiles have code for, and which of them runs a rule. */
#ifndef NDLIFE_ENGINES_TILE_VARIANTS_H
#define NDLIFE_ENGINES_TILE_VARIANTS_H

#include "rule/rule.h"
#include "tile/step_kind.h"

/* A rule takes the first row that suits it. The columns are a name, the neighbourhood, the fields of a step_kind, and
 * about how many nanoseconds a tile takes for a generation, or from 5D for one axis of it.
 *
 * Each has code for any states and grid. The host has a second copy of the first rows, for two states and no grid. */
/* clang-format off */
#define COMMON_TILE_VARIANTS(row)                                                                                      \
    row(life_2d, MOORE, 2, 4, MOORE_2D, LIFE_CIRCUIT, 75)                                                              \
    row(moore_2d, MOORE, 2, 4, MOORE_2D, TOTAL_CIRCUIT, 75)                                                            \
    row(life_3d, MOORE, 3, 3, MOORE_3D, LIFE_CIRCUIT, 520)                                                             \
    row(moore_3d_3, MOORE, 3, 3, MOORE_3D, TOTAL_CIRCUIT, 520)                                                         \
    row(moore_3d_4, MOORE, 3, 4, MOORE_3D, TOTAL_CIRCUIT, 520)                                                         \
    row(moore_3d_5, MOORE, 3, 5, MOORE_3D, TOTAL_CIRCUIT, 520)                                                         \
    row(moore_4d_3, MOORE, 4, 3, MOORE_ND, TOTAL_CIRCUIT, 700)                                                         \
    row(moore_4d, MOORE, 4, 7, MOORE_ND, TOTAL_CIRCUIT, 1000)                                                          \
    row(moore_nd_3, MOORE, 5, 3, MOORE_ND, TOTAL_CIRCUIT, 350)                                                         \
    row(moore_nd_6, MOORE, 5, 6, MOORE_ND, TOTAL_CIRCUIT, 350)                                                         \
    row(moore_nd, MOORE, 5, MAX_PLANES, MOORE_ND, TOTAL_CIRCUIT, 350)
#define OTHER_TILE_VARIANTS(row)                                                                                       \
    row(table_2d, MOORE, 2, 4, MOORE_2D, TABLE_CIRCUIT, 250)                                                           \
    row(von_neumann_2d, VON_NEUMANN, 2, 3, VON_NEUMANN_2D, TOTAL_CIRCUIT, 55)                                          \
    row(hexagonal_2d, HEXAGONAL, 2, 3, HEXAGONAL_2D, TOTAL_CIRCUIT, 60)                                                \
    row(von_neumann_3d, VON_NEUMANN, 3, 3, VON_NEUMANN_3D, TOTAL_CIRCUIT, 250)                                         \
    row(corners_3d, CORNERS, 3, 4, CORNERS_3D, TOTAL_CIRCUIT, 400)                                                     \
    row(edges_3d, EDGES, 3, 4, EDGES_3D, TOTAL_CIRCUIT, 450)                                                           \
    row(hexahedral_3d, HEXAHEDRAL, 3, 4, HEXAHEDRAL_3D, TOTAL_CIRCUIT, 450)
/* clang-format on */

struct tile_variant {
    enum neighbourhood neighbourhood;
    struct step_kind kind;
    double nanoseconds;
};

/* The rows of both lists. */
extern const struct tile_variant tile_variants[];

/* Null if there is none. */
const struct tile_variant *tile_variant_for(const struct rule *rule);
/* The engines' `refusal`. */
const char *tile_refusal(const struct rule *rule);

#endif
