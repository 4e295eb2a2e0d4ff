/* Sorts a pattern's cells into MagicaVoxel's models, which have at most 256 voxels a side. */
#ifndef NDLIFE_FORMATS_BINARY_VOX_MODELS_H
#define NDLIFE_FORMATS_BINARY_VOX_MODELS_H

#include "formats/format.h"

enum { MODEL_SIDE = 256 };

/* As in the file. */
struct voxel {
    uint8_t position[SPACE_AXES], state;
};

/* Voxels of one model that came in succession. */
struct voxel_run {
    uint32_t first, count;
    uint32_t next; /* of the same model; 0 for none */
};

/* The cells in one cube of a lattice of side MODEL_SIDE. */
struct model {
    uint32_t cube[SPACE_AXES];
    uint8_t min[SPACE_AXES], max[SPACE_AXES]; /* of the voxels, within the cube */
    uint32_t count, first_run, last_run;
};

/* Set the first three members, and zero the rest. */
struct models {
    ndlife_context *context;
    const struct pattern *pattern;
    const int64_t *corner; /* of the first cube; no cell is 2^32 or more past it */

    struct voxel *voxels; /* in the order of the cells */
    struct voxel_run *runs;
    struct model *models;
    uint32_t *slots; /* a hash table of indices of models, plus 1, with twice their capacity */
    uint32_t voxel_count, run_count, run_capacity, count, capacity;
    uint32_t latest; /* the model of the last voxel */
};

/* The pattern has under 2^31 cells. Free the models, whatever this returns. */
ndlife_status models_gather(struct models *models);
void models_free(struct models *models);

#endif
