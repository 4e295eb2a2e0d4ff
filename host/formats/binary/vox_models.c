#include "formats/binary/vox_models.h"

#include "base/memory.h"
#include "common/hash.h"

#include <string.h>

enum { LEAST_CAPACITY = 16 };

/* The slot that holds the cube's model, or the empty one that would. */
static uint32_t *slot_of(const struct models *models, const uint32_t cube[SPACE_AXES]) {
    size_t mask = 2 * (size_t)models->capacity - 1;
    for (size_t at = digest_step(digest_step(cube[0], (uint64_t)cube[1] << 32), cube[2]);; at++) {
        uint32_t *slot = &models->slots[at & mask];
        if (!*slot || !memcmp(models->models[*slot - 1].cube, cube, sizeof models->models->cube)) return slot;
    }
}

static ndlife_status grow_models(struct models *models) {
    models->capacity = MAX(2 * models->capacity, LEAST_CAPACITY);
    struct model *grown = memory_resize(models->context, models->models, models->capacity, sizeof *grown);
    if (!grown) return NDLIFE_OUT_OF_MEMORY;
    models->models = grown;
    memory_free(models->context, models->slots);
    models->slots = memory_new(models->context, 2 * (size_t)models->capacity, sizeof *models->slots);
    if (!models->slots) return NDLIFE_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < models->count; i++) *slot_of(models, grown[i].cube) = i + 1;
    return NDLIFE_OK;
}

static ndlife_status grow_runs(struct models *models) {
    models->run_capacity = MAX(2 * models->run_capacity, LEAST_CAPACITY);
    struct voxel_run *grown = memory_resize(models->context, models->runs, models->run_capacity, sizeof *grown);
    if (grown) models->runs = grown;
    return grown ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

static ndlife_status begin_run(struct models *models, const uint32_t cube[SPACE_AXES]) {
    if (models->count == models->capacity) TRY(grow_models(models));
    if (models->run_count == models->run_capacity) TRY(grow_runs(models));
    uint32_t *slot = slot_of(models, cube), run = models->run_count++;
    if (*slot) {
        models->runs[models->models[*slot - 1].last_run].next = run;
    } else {
        models->models[models->count] = (struct model){
            .cube = {cube[0], cube[1], cube[2]}, .min = {UINT8_MAX, UINT8_MAX, UINT8_MAX}, .first_run = run};
        *slot = ++models->count;
    }
    models->latest = *slot - 1;
    models->models[models->latest].last_run = run;
    models->runs[run] = (struct voxel_run){.first = models->voxel_count};
    return NDLIFE_OK;
}

static ndlife_status add_cells(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct models *models = user;
    unsigned dims = models->pattern->dims;
    for (size_t i = 0; i < count; i++, cells += dims) {
        uint32_t cube[SPACE_AXES] = {0};
        struct voxel voxel = {.state = states[i]};
        for (unsigned axis = 0; axis < dims; axis++) {
            uint32_t offset = (uint32_t)(cells[axis] - models->corner[axis]);
            cube[axis] = offset / MODEL_SIDE;
            voxel.position[axis] = (uint8_t)(offset % MODEL_SIDE);
        }
        if (!models->count || memcmp(models->models[models->latest].cube, cube, sizeof cube) != 0)
            TRY(begin_run(models, cube));
        struct model *model = &models->models[models->latest];
        for (unsigned axis = 0; axis < SPACE_AXES; axis++) {
            model->min[axis] = MIN(model->min[axis], voxel.position[axis]);
            model->max[axis] = MAX(model->max[axis], voxel.position[axis]);
        }
        model->count++;
        models->runs[model->last_run].count++;
        models->voxels[models->voxel_count++] = voxel;
    }
    return NDLIFE_OK;
}

ndlife_status models_gather(struct models *models) {
    models->voxels = memory_new(models->context, (size_t)models->pattern->summary.population, sizeof *models->voxels);
    if (!models->voxels) return NDLIFE_OUT_OF_MEMORY;
    return cursor_drain_states(models->pattern->cursor, add_cells, models);
}

void models_free(struct models *models) {
    memory_free(models->context, models->voxels);
    memory_free(models->context, models->runs);
    memory_free(models->context, models->models);
    memory_free(models->context, models->slots);
}
