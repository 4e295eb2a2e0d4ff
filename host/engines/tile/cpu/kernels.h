/* The body of kernels_*.c, each of which compiles it for one instruction set under the name NATIVE_KERNELS. */
#include "engines/tile/cpu/backend.h"
#include "tile/edit.h"
#include "tile/query.h"
#include "tile/soup.h"
#include "tile/step.h"

#if defined(SMALL_CODE) || !defined(__OPTIMIZE__)
#define STEP_CODE SHARED_CODE /* a copy for each kind would take minutes to compile, and gain nothing */
#else
#define STEP_CODE INLINE
#endif
STEP_CODE void run_step(const struct tiles *tiles, struct group group, struct step_kind kind) {
    struct step_memory memory;
    step_tiles(tiles, group, kind, &memory);
}

/* Each kind of step is a function, and so has the registers to itself. The copy of `tiles` cannot alias the cells. */
typedef void step_fn(struct tiles tiles, struct group group);
#define DEFINE_STEP(name, kind, countdown_planes, has_edges)                                                           \
    static void name(struct tiles tiles, struct group group) {                                                         \
        run_step(specialise(&tiles, kind, countdown_planes, has_edges), group, kind);                                  \
    }
#define DEFINE_PLAIN(name, neighbourhood, dims, planes, stencil, circuit, nanoseconds)                                 \
    DEFINE_STEP(plain_##name, ((struct step_kind){dims, planes, stencil, circuit}), 0, false)
#define DEFINE_GENERAL(name, neighbourhood, dims, planes, stencil, circuit, nanoseconds)                               \
    DEFINE_STEP(general_##name, ((struct step_kind){dims, planes, stencil, circuit}), tiles.params.countdown_planes,   \
                true)
#define NAME_PLAIN(name, ...) plain_##name,
#define NAME_GENERAL(name, ...) general_##name,

COMMON_TILE_VARIANTS(DEFINE_PLAIN)
COMMON_TILE_VARIANTS(DEFINE_GENERAL)
OTHER_TILE_VARIANTS(DEFINE_GENERAL)

static void step(const struct native_job *job, struct group group) {
    static step_fn *const plain[] = {COMMON_TILE_VARIANTS(NAME_PLAIN)};
    static step_fn *const general[] = {COMMON_TILE_VARIANTS(NAME_GENERAL) OTHER_TILE_VARIANTS(NAME_GENERAL)};
    const struct tile_params *params = &job->tiles.params;
    bool is_plain = job->variant < COUNT_OF(plain) && !params->countdown_planes && params->edges == NO_EDGES;
    (is_plain ? plain : general)[job->variant](job->tiles, group);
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
        struct state_counts states;
    } memory;
    switch (job->kernel) {
    case WAKE: wake_tiles(tiles, group, &memory.wake); break;
    case LINK: link_tiles(tiles, group); break;
    case COLLECT: collect_tiles(tiles, group, &memory.batch); break;
    case REHASH: rehash_tiles(tiles, group); break;
    case ENLIST: enlist_tiles(tiles, group, &memory.batch); break;
    case WAKE_ALL: dirty_all_tiles(tiles, group, dims, &memory.step); break;
    case WAKE_ACROSS:
        if (dims == 2) wake_across_edges(tiles, group, &memory.batch);
        break;
    case ENTER_HALO: enter_halo_tiles(tiles, group, &memory.batch); break;
    case COUNT: count_cells(tiles, group, access, &memory.reduction); break;
    case BOUNDS: bound_cells(tiles, group, access, &memory.reduction); break;
    case DIGEST: digest_cells(tiles, group, access, &memory.reduction); break;
    case DENSITY: bin_cells(tiles, group, access); break;
    case STATES: count_by_state(tiles, group, access, &memory.states); break;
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
    else if (job->tiles.params.dims == 4 && (job->kernel == WAKE || job->kernel == LINK || job->kernel == DENSITY))
        run_kernel(4, job, group); /* the compiler keeps only those three */
    else
        BY_DIMS(run_kernel, job->tiles.params.dims, job, group);
}
