#include "engines/tile/opencl/launch.h"

#include "engines/tile/opencl/buffers.h"
#include "kernel_sources.h"
#include "tile/gates.h"

#include <stdio.h>
#include <string.h>

enum { DIRECTORY_GROUP = 256, STEP_GROUP = 128 };
/* For a 2D step with more countdown planes than this, which it keeps in local memory. */
enum { FEW_PLANES = 2, MANY_STATES_GROUP = 32 };
/* From this many tile-generations on, a circuit for the rule repays its build. */
#define OWN_CIRCUIT_WORK 1e8

static const struct kernel {
    const char *name;
    enum { IN_DIRECTORY, IN_STEP, IN_EDIT } program;
    enum profile_stage stage;
    unsigned items_per_tile; /* in the GPU shape */
} kernels[TILE_KERNELS] = {
    [WAKE] = {"tile_wake", IN_DIRECTORY, STAGE_DIRECTORY, GPU_TEAM},
    [LINK] = {"tile_link", IN_DIRECTORY, STAGE_DIRECTORY, GPU_TEAM},
    [COLLECT] = {"tile_collect", IN_DIRECTORY, STAGE_DIRECTORY, 1},
    [REHASH] = {"tile_rehash", IN_DIRECTORY, STAGE_DIRECTORY, 1},
    [ENLIST] = {"tile_enlist", IN_DIRECTORY, STAGE_DIRECTORY, 1},
    [STEP] = {"tile_step", IN_STEP, STAGE_TILE_STEP, GPU_TEAM},
    [WAKE_ALL] = {"tile_dirty_all", IN_STEP, STAGE_DIRECTORY, GPU_TEAM},
    [WAKE_ACROSS] = {"tile_wake_across", IN_STEP, STAGE_DIRECTORY, 1},
    [ENTER_HALO] = {"tile_enter_halo", IN_STEP, STAGE_DIRECTORY, 1},
    [COUNT] = {"tile_count", IN_DIRECTORY, STAGE_POPULATION, GPU_TEAM},
    [BOUNDS] = {"tile_bounds", IN_DIRECTORY, STAGE_QUERY, GPU_TEAM},
    [DIGEST] = {"tile_digest", IN_DIRECTORY, STAGE_QUERY, GPU_TEAM},
    [DENSITY] = {"tile_density", IN_EDIT, STAGE_QUERY, GPU_TEAM},
    [STATES] = {"tile_states", IN_EDIT, STAGE_QUERY, GPU_TEAM},
    [SOUP] = {"tile_soup", IN_EDIT, STAGE_EDIT, GPU_TEAM},
    [FIND] = {"tile_find", IN_EDIT, STAGE_EDIT, 1},
    [ENTER] = {"tile_enter", IN_EDIT, STAGE_EDIT, 1},
    [ADD] = {"tile_add", IN_EDIT, STAGE_EDIT, GPU_TEAM},
    [CLEAR] = {"tile_clear", IN_EDIT, STAGE_EDIT, GPU_TEAM},
    [SELECT] = {"tile_select", IN_EDIT, STAGE_QUERY, 1},
    [PACK] = {"tile_pack", IN_EDIT, STAGE_QUERY, GPU_TEAM},
};

static ndlife_status build(struct device *device, const char *prelude, const char *source, size_t group_size,
                           struct program **program) {
    struct program *built;
    TRY(program_build(device, prelude, source, group_size, &built));
    if (device->gpu_shape && program_group_size(built) < GPU_TEAM)
        return FAIL(device->context, NDLIFE_DEVICE_FAILURE, "cl-tile needs work-groups of %d items", GPU_TEAM);
    *program = built;
    return NDLIFE_OK;
}

ndlife_status tile_build_directory(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    return build(self->device, "", tile_directory_source, DIRECTORY_GROUP, &self->directory);
}

/* On a GPU idle groups cost little, and only the device knows how much work a cycle has. */
static size_t groups_for(const struct tile_store *store, const struct program *program, enum tile_kernel kernel,
                         size_t tiles) {
    enum { CPU_GROUP_TILES = 32 };
    const struct device *device = store->on_device->device;
    size_t items = (kernel < COUNT ? store->params.capacity : tiles) * kernels[kernel].items_per_tile;
    size_t useful = device->gpu_shape ? items / program_group_size(program) : tiles / CPU_GROUP_TILES;
    size_t most = (size_t)device->compute_units * GROUPS_PER_UNIT;
    if (kernel == COUNT || kernel == BOUNDS || kernel == DIGEST)
        most = MIN(most, tile_result_groups(store->params.capacity));
    return MAX(MIN(useful, most), 1);
}

static struct argument *list_access_arguments(struct tile_store *store, struct argument *next) {
    struct device_tiles *self = store->on_device;
    *next++ = ARG_BUFFER(self->request);
    *next++ = ARG_BUFFER(self->staging);
    *next++ = ARG_BUFFER(self->arrays[RESULTS]);
    *next++ = (struct argument){sizeof store->range.first, &store->range.first};
    *next++ = (struct argument){sizeof store->range.count, &store->range.count};
    *next++ = (struct argument){sizeof store->range.may_repeat, &store->range.may_repeat};
    return next;
}

static struct argument *list_usual_arguments(struct tile_store *store, struct argument *next) {
    struct device_tiles *self = store->on_device;
    *next++ = (struct argument){sizeof store->params, &store->params};
    for (size_t page = 0; page < MAX_PAGES; page++)
        *next++ = ARG_BUFFER(self->pages[self->pages[page].memory ? page : 0]);
    for (size_t array = RECORDS + 1; array < RESULTS; array++) {
        bool swapped = store->params.parity && (array == AWAKE_EVEN || array == AWAKE_ODD);
        *next++ = ARG_BUFFER(self->arrays[swapped ? AWAKE_EVEN + AWAKE_ODD - array : array]);
    }
    *next++ = ARG_BUFFER(self->counters);
    *next++ = ARG_BUFFER(self->rule);
    *next++ = ARG_BUFFER(self->grid);
    return next;
}

static ndlife_status send_request(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    if (!memcmp(&self->sent_request, &store->request, sizeof store->request)) return NDLIFE_OK;
    profile_enter(self->device, STAGE_UPLOAD);
    TRY(buffer_write(self->device, self->request, 0, sizeof store->request, &store->request));
    self->sent_request = store->request;
    return NDLIFE_OK;
}

ndlife_status tile_launch_on_device(struct tile_store *store, enum tile_kernel kernel, size_t tiles, u32 *groups) {
    enum { MOST_ARGUMENTS = 32 };
    struct device_tiles *self = store->on_device;
    if (kernels[kernel].program == IN_EDIT && !self->edit)
        TRY(build(self->device, "", tile_edit_source, DIRECTORY_GROUP, &self->edit));
    if (self->in_place) TRY(tile_send_arrays(store));
    if (kernel >= COUNT) TRY(send_request(store));
    struct argument arguments[MOST_ARGUMENTS];
    struct argument *end =
        list_usual_arguments(store, kernel >= COUNT ? list_access_arguments(store, arguments) : arguments);
    struct program *programs[] = {self->directory, self->step, self->edit},
                   *program = programs[kernels[kernel].program];
    *groups = (u32)groups_for(store, program, kernel, tiles);
    profile_enter(self->device, store->params.capacity ? kernels[kernel].stage : STAGE_SET_UP);
    return program_launch(program, kernels[kernel].name, *groups, arguments, (size_t)(end - arguments));
}

/* Some drivers compile a kernel at its first launch, which should not be timed as stepping. So each is launched once
 * with no tiles and with scratch counters. */
static ndlife_status warm_up(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    if (self->in_place) TRY(tile_send_arrays(store));
    struct device_tiles idle_tiles = *self;
    struct tile_store idle = *store;
    idle.on_device = &idle_tiles;
    idle.params.capacity = 0;
    profile_enter(self->device, STAGE_SET_UP);
    TRY(buffer_create(self->device, sizeof store->counters, &idle_tiles.counters));
    ndlife_status status = tile_zero_from(self, idle_tiles.counters, 0);
    enum tile_kernel end = store->params.edges == HALO_EDGES ? COUNT : WAKE_ACROSS;
    for (enum tile_kernel kernel = 0; !status && kernel < end; kernel++) status = tile_launch(&idle, kernel, 0);
    buffer_release(self->device, &idle_tiles.counters);
    return status;
}

/* Returns the end of the text. */
static char *define_kind(const struct tile_store *store, char *end) {
    struct step_kind kind = store->variant->kind;
    return end + sprintf(end,
                         "#define STEP_DIMS %u\n#define STEP_PLANES %u\n#define STEP_STENCIL %#o\n"
                         "#define STEP_CIRCUIT %d\n#define COUNTDOWN_PLANES %u\n#define HAS_EDGES %d\n",
                         kind.dims, kind.planes, (unsigned)kind.stencil, (int)kind.circuit,
                         store->params.countdown_planes, store->params.edges != NO_EDGES);
}

static void define_words(const struct tile_store *store, char *end) {
    end += sprintf(end, "#define RULE_WORDS ");
    for (size_t i = 0; i < store->rule_word_count; i++) end += sprintf(end, "%uU,", store->rule_words[i]);
}

static void define_gates(const struct tile_store *store, char *end) {
    end += sprintf(end, "#define RULE_RESULT %u\n#define RULE_GATES", store->rule_words[GATE_RESULT]);
    for (size_t i = FIRST_GATE; i < store->rule_word_count; i++)
        end += sprintf(end, " APPLY_GATE(%#x)", store->rule_words[i]);
}

ndlife_status tile_build_step(struct tile_store *store, uint64_t horizon) {
    enum { MOST_FIXED_WORDS = 32 };
    struct device_tiles *self = store->on_device;
    enum circuit circuit = store->variant->kind.circuit;
    bool has_own_circuit = circuit == TOTAL_CIRCUIT && store->rule_word_count <= MOST_FIXED_WORDS &&
                           (double)store->params.capacity * (double)horizon >= OWN_CIRCUIT_WORK;
    if (self->step && !has_own_circuit) return NDLIFE_OK;
    char prelude[256 + sizeof " APPLY_GATE(0x12345678)" * ARRANGEMENTS], *end = define_kind(store, prelude);
    if (has_own_circuit) define_words(store, end);
    if (circuit == TABLE_CIRCUIT) define_gates(store, end);
    const struct program *before = self->step;
    size_t group =
        store->params.dims == 2 && store->params.countdown_planes > FEW_PLANES ? MANY_STATES_GROUP : STEP_GROUP;
    TRY(build(self->device, prelude, tile_step_source, group, &self->step));
    return self->step == before ? NDLIFE_OK : warm_up(store);
}
