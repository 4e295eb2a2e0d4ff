/* The body of kernels_*.c, each of which compiles it for one instruction set under the name NATIVE_KERNELS. */
#include "engines/tile/cpu/backend.h"
#include "tile/edit.h"
#include "tile/query.h"
#include "tile/soup.h"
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
    if (job->tiles.params.dims == 2)
        (job->is_life ? step_2d_life : step_2d)(job->tiles, group);
    else if (job->tiles.params.dims == 3)
        (job->is_life  ? step_3d_life
         : planes == 3 ? step_3d_3
         : planes == 4 ? step_3d_4
                       : step_3d_5)(job->tiles, group);
    else
        (planes == 3 ? step_nd_3 : planes == 6 ? step_nd_6 : step_nd_any)(job->tiles, group);
}

/* Constant sizes unroll the loops over axes, and turn divisions into multiplications. */
INLINE void run_kernel(u32 dims, const struct native_job *job, struct group group) {
    struct tiles copy = job->tiles, *tiles = &copy;
    copy.params = with_dims(copy.params, dims);
    const struct access *access = &job->access;
    union {
        struct batch batch;
        struct wake_memory wake;
        struct step_memory step;
        struct reduction reduction;
    } memory;
    switch (job->kernel) {
    case WAKE: wake_tiles(tiles, group, &memory.wake); break;
    case LINK: link_tiles(tiles, group); break;
    case COLLECT: collect_tiles(tiles, group, &memory.batch); break;
    case REHASH: rehash_tiles(tiles, group); break;
    case ENLIST: enlist_tiles(tiles, group, &memory.batch); break;
    case WAKE_ALL: dirty_all_tiles(tiles, group, dims, &memory.step); break;
    case COUNT: count_cells(tiles, group, access, &memory.reduction); break;
    case BOUNDS: bound_cells(tiles, group, access, &memory.reduction); break;
    case DIGEST: digest_cells(tiles, group, access, &memory.reduction); break;
    case DENSITY: bin_cells(tiles, group, access); break;
    case SOUP: make_soup(tiles, group, access); break;
    case FIND: find_staged(tiles, group, access, &memory.batch); break;
    case ENTER: enter_new_tiles(tiles, group); break;
    case ADD: add_staged(tiles, group, access); break;
    case CLEAR: clear_box(tiles, group, access); break;
    case SELECT: select_tiles(tiles, group, access, &memory.batch); break;
    default: pack_selected(tiles, group, access); break;
    }
}

void NATIVE_KERNELS(void *argument, size_t index, unsigned worker) {
    (void)worker;
    const struct native_job *job = argument;
    struct group group = {(u32)index, job->groups};
    if (job->kernel == STEP)
        step(job, group);
    else
        BY_DIMS(run_kernel, job->tiles.params.dims, job, group);
}
