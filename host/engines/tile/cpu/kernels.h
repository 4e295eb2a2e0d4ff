/* The body of native_*.c, each of which compiles it for one instruction set under the name NATIVE_KERNELS. */
#include "engines/tile/store.h"
#include "tile/directory.h"
#include "tile/step.h"

/* Not inlined, so that each kind of step has the registers to itself. The copy of `tiles` cannot alias the cells. */
#define DEFINE_STEP(name, dims, planes, is_life)                                                                       \
    __attribute__((noinline)) static void name(struct tiles tiles, struct group group) {                               \
        struct step_memory memory;                                                                                     \
        step_tiles(&tiles, group, (struct step_kind){dims, planes, is_life}, &memory);                                 \
    }
DEFINE_STEP(step_2d_life, 2, 4, true)
DEFINE_STEP(step_2d, 2, 4, false)
DEFINE_STEP(step_3d_life, 3, 3, true)
DEFINE_STEP(step_3d_3, 3, 3, false)
DEFINE_STEP(step_3d_4, 3, 4, false)
DEFINE_STEP(step_3d_5, 3, 5, false)
DEFINE_STEP(step_nd_3, 4, 3, false)
DEFINE_STEP(step_nd_6, 4, 6, false)
DEFINE_STEP(step_nd_any, 4, MAX_PLANES, false)

static void step(const struct native_job *job, struct group group) {
    u32 planes = job->step_planes;
    if (job->tiles.is.dims == 2)
        (job->is_life ? step_2d_life : step_2d)(job->tiles, group);
    else if (job->tiles.is.dims == 3)
        (job->is_life  ? step_3d_life
         : planes == 3 ? step_3d_3
         : planes == 4 ? step_3d_4
                       : step_3d_5)(job->tiles, group);
    else
        (planes == 3 ? step_nd_3 : planes == 6 ? step_nd_6 : step_nd_any)(job->tiles, group);
}

INLINE void run_kernel(enum tile_kernel kernel, const struct tiles *tiles, struct group group) {
    struct batch batch;
    struct wake_memory wake_memory;
    struct step_memory memory;
    switch (kernel) {
    case WAKE: wake_tiles(tiles, group, &wake_memory); break;
    case LINK: link_tiles(tiles, group); break;
    case COLLECT: collect_tiles(tiles, group, &batch); break;
    case REHASH: rehash_tiles(tiles, group); break;
    case ENLIST: enlist_tiles(tiles, group, &batch); break;
    case COUNT: count_cells(tiles, group, &batch); break;
    default: rouse_tiles(tiles, group, tiles->is.dims, &memory); break;
    }
}

/* Constant sizes unroll the directory's loops over axes, and turn its divisions into multiplications. */
INLINE void run_kernel_in(u32 dims, u32 directions, const struct native_job *job, struct group group) {
    struct tiles tiles = job->tiles;
    tiles.is.dims = dims;
    tiles.is.directions = directions;
    run_kernel(job->kernel, &tiles, group);
}

void NATIVE_KERNELS(void *argument, size_t index, unsigned worker) {
    (void)worker;
    const struct native_job *job = argument;
    struct group group = {(u32)index, job->groups};
    if (job->kernel == STEP)
        step(job, group);
    else if (job->tiles.is.dims == 2)
        run_kernel_in(2, 9, job, group);
    else if (job->tiles.is.dims == 3)
        run_kernel_in(3, 27, job, group);
    else
        run_kernel_in(job->tiles.is.dims, job->tiles.is.directions, job, group);
}
