/* Tiles on the OpenCL device, and their moves to and from the host. */
#include "base/memory.h"
#include "engines/tile/cargo.h"
#include "kernel_sources.h"
#include "opencl/profile.h"

#include <stdio.h>
#include <string.h>

enum { DIRECTORY_GROUP = 256, STEP_GROUP = 128, GROUPS_A_UNIT = 16, MOST_QUEUED = 256 };
/* With the waits for sweeps and for the population, a GPU then waits less than once in 8 generations. */
enum { GPU_GENERATIONS_A_WAIT = 32 };
/* From this many tile-generations on, a circuit for the rule repays its build. */
#define OWN_CIRCUIT_WORK 1e8

struct device_tiles {
    struct device *device;
    bool in_place; /* the buffers lie over the host's arrays */
    struct program *directory, *step;
    struct buffer pages[MAX_PAGES];
    struct buffer arrays[TILE_ARRAYS]; /* all but RECORDS, which the pages hold */
    struct buffer counters, rule;
};

static size_t page_bytes(const struct tile_store *store) {
    return tile_array_bytes(&store->is, RECORDS, (size_t)1 << store->is.page_shift);
}

/* A buffer, and the part of an array that it holds at some capacity. */
struct piece {
    struct buffer *buffer;
    enum tile_array array;
    size_t offset, bytes;
};
enum { PIECES = MAX_PAGES + TILE_ARRAYS - 1 };

static struct piece piece_at(const struct tile_store *store, size_t index, size_t capacity) {
    enum tile_array array = index < MAX_PAGES ? RECORDS : (enum tile_array)(index - MAX_PAGES + 1);
    size_t bytes = tile_array_bytes(&store->is, array, capacity);
    if (array != RECORDS) return (struct piece){&store->on_device->arrays[array], array, 0, bytes};
    size_t offset = MIN(index * page_bytes(store), bytes);
    return (struct piece){&store->on_device->pages[index], array, offset, MIN(bytes - offset, page_bytes(store))};
}

static char *on_host(const struct tile_store *store, struct piece piece) {
    return (char *)store->arrays[piece.array] + piece.offset;
}

static void release_pieces(struct tile_store *store) {
    for (size_t index = 0; index < PIECES; index++)
        buffer_release(store->on_device->device, piece_at(store, index, 0).buffer);
}

static ndlife_status read_pieces(struct tile_store *store) {
    profile_enter(store->on_device->device, STAGE_DOWNLOAD);
    for (size_t index = 0; index < PIECES; index++) {
        struct piece piece = piece_at(store, index, store->is.capacity);
        if (piece.buffer->memory)
            TRY(buffer_read(store->on_device->device, *piece.buffer, 0, piece.bytes, on_host(store, piece)));
    }
    return NDLIFE_OK;
}

/* Puts the host's arrays on the device, where they are not yet. */
static ndlife_status send_pieces(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    profile_enter(self->device, STAGE_UPLOAD);
    for (size_t index = 0; index < PIECES; index++) {
        struct piece piece = piece_at(store, index, store->is.capacity);
        if (!piece.bytes || piece.buffer->memory) continue;
        if (self->in_place) {
            TRY(buffer_borrow(self->device, on_host(store, piece), piece.bytes, piece.buffer));
        } else {
            TRY(buffer_create(self->device, piece.bytes, piece.buffer));
            TRY(buffer_write(self->device, *piece.buffer, 0, piece.bytes, on_host(store, piece)));
        }
    }
    return NDLIFE_OK;
}

static size_t most_by_buffer_limit(const struct tile_store *store) {
    size_t widest = MAX(tile_array_bytes(&store->is, LINKS, 1), tile_array_bytes(&store->is, PLACES, 1));
    return MIN((size_t)MAX_PAGES << store->is.page_shift, store->on_device->device->max_buffer_bytes / widest);
}

static ndlife_status check_buffer_limit(const struct tile_store *store, size_t capacity) {
    const struct device *device = store->on_device->device;
    if (capacity <= most_by_buffer_limit(store)) return NDLIFE_OK;
    return FAIL(store->context, NDLIFE_OUT_OF_MEMORY,
                "out of memory: %s allows buffers of %s, which hold at most %zu tiles", device->name,
                bytes_in_words(device->max_buffer_bytes).text, most_by_buffer_limit(store));
}

static size_t most_tiles(const struct tile_store *store) {
    const struct device_tiles *self = store->on_device;
    size_t spare = device_available(self->device);
    size_t held_twice =
        self->in_place ? 0 : tile_array_bytes(&store->is, RECORDS, store->is.capacity) % page_bytes(store);
    return MIN(store->is.capacity + (spare - MIN(spare, held_twice)) / tile_bytes(&store->is),
               most_by_buffer_limit(store));
}

static ndlife_status zero_from(struct device_tiles *self, struct buffer buffer, size_t offset) {
    size_t words = (buffer.bytes - offset) / sizeof(u32);
    size_t groups = MIN(words / 4096 + 1, (size_t)self->device->compute_units * GROUPS_A_UNIT);
    return LAUNCH(self->directory, "tile_zero", groups, ARG_BUFFER(buffer), ARG_U64(offset / sizeof(u32)),
                  ARG_U64(words));
}

static ndlife_status grow_piece(struct device_tiles *self, struct piece piece) {
    if (piece.bytes <= piece.buffer->bytes) return NDLIFE_OK;
    struct buffer grown;
    TRY(buffer_create(self->device, piece.bytes, &grown));
    ndlife_status status = buffer_copy(self->device, *piece.buffer, 0, grown, 0, piece.buffer->bytes);
    if (!status) status = zero_from(self, grown, piece.buffer->bytes);
    buffer_release(self->device, status ? &grown : piece.buffer);
    if (!status) *piece.buffer = grown;
    return status;
}

/* The host's arrays grow without a copy, and their new pages cost nothing until they are used. The next launch
 * lends them to the device again. */
static ndlife_status grow_in_place(struct tile_store *store, u32 capacity) {
    TRY(read_pieces(store));
    release_pieces(store);
    return host_home.grow(store, capacity);
}

static ndlife_status grow(struct tile_store *store, u32 capacity) {
    TRY(check_buffer_limit(store, capacity));
    profile_enter(store->on_device->device, STAGE_DIRECTORY);
    if (store->on_device->in_place) return grow_in_place(store, capacity);
    for (size_t index = 0; index < PIECES; index++) TRY(grow_piece(store->on_device, piece_at(store, index, capacity)));
    return NDLIFE_OK;
}

static ndlife_status clear_table(struct tile_store *store) {
    return zero_from(store->on_device, store->on_device->arrays[TABLE], 0);
}

/* A GPU's idle groups cost little, and the true amount of work is known only there. */
static size_t groups_for(const struct tile_store *store, const struct program *program, enum tile_kernel kernel,
                         size_t tiles) {
    enum { CPU_GROUP_TILES = 32, MOST_TILES = 1 << 19 };
    const struct device *device = store->on_device->device;
    size_t items_a_tile = kernel == STEP || kernel == ROUSE || kernel == COUNT || kernel == LINK ? GPU_TEAM : 1;
    size_t useful =
        device->gpu_shape ? store->is.capacity * items_a_tile / program_group_size(program) : tiles / CPU_GROUP_TILES;
    size_t most = MIN(MIN(device->compute_units * GROUPS_A_UNIT, MAX_TILE_GROUPS), store->is.capacity);
    return MAX(MIN(useful, most), tiles / MOST_TILES + 1);
}

/* Only the warm-up has no tiles. */
static enum profile_stage stage_of(const struct tile_store *store, enum tile_kernel kernel) {
    if (!store->is.capacity) return STAGE_SET_UP;
    return kernel == STEP ? STAGE_TILE_STEP : kernel == COUNT ? STAGE_POPULATION : STAGE_DIRECTORY;
}

enum { USUAL_ARGUMENTS = 1 + PIECES + 2 };

static void list_arguments(struct tile_store *store, struct argument *next) {
    struct device_tiles *self = store->on_device;
    *next++ = (struct argument){sizeof store->is, &store->is};
    for (size_t page = 0; page < MAX_PAGES; page++)
        *next++ = ARG_BUFFER(self->pages[self->pages[page].memory ? page : 0]);
    for (size_t array = RECORDS + 1; array < TILE_ARRAYS; array++) {
        bool swapped = store->is.parity && (array == AWAKE_EVEN || array == AWAKE_ODD);
        *next++ = ARG_BUFFER(self->arrays[swapped ? AWAKE_EVEN + AWAKE_ODD - array : array]);
    }
    *next++ = ARG_BUFFER(self->counters);
    *next = ARG_BUFFER(self->rule);
}

static ndlife_status launch(struct tile_store *store, enum tile_kernel kernel, size_t tiles, u32 *groups) {
    static const char *const names[TILE_KERNELS] = {"tile_wake",   "tile_link",  "tile_collect", "tile_rehash",
                                                    "tile_enlist", "tile_count", "tile_step",    "tile_rouse"};
    struct device_tiles *self = store->on_device;
    if (self->in_place) TRY(send_pieces(store));
    struct argument arguments[USUAL_ARGUMENTS];
    list_arguments(store, arguments);
    struct program *program = kernel >= STEP ? self->step : self->directory;
    *groups = (u32)groups_for(store, program, kernel, tiles);
    profile_enter(self->device, stage_of(store, kernel));
    return program_launch(program, names[kernel], *groups, arguments, COUNT_OF(arguments));
}

ndlife_status tile_launch_with(struct tile_store *store, struct program *program, const char *kernel, size_t groups,
                               const struct argument first[3]) {
    struct argument arguments[3 + USUAL_ARGUMENTS] = {first[0], first[1], first[2]};
    list_arguments(store, arguments + 3);
    return program_launch(program, kernel, groups, arguments, COUNT_OF(arguments));
}

bool tile_is_remote(const struct tile_store *store) {
    return store->on_device && !store->on_device->in_place;
}

/* What a tile's step must move, with the borders of its neighbours left to the cache. Up to 3D it reads two states and
 * writes one. From 4D it reads and writes a partial sum, taken here at its full width. */
static void account_for_steps(const struct tile_store *store, uint64_t tiles) {
    struct device *device = store->on_device->device;
    const struct tile_params *is = &store->is;
    size_t cell_bytes = cell_words(is->dims) * sizeof(u64), link_bytes = is->directions * sizeof(u32);
    profile_enter(device, STAGE_TILE_STEP);
    profile_add_bytes(device, tiles * ((is->dims <= 3 ? 3 : 2 * is->planes) * cell_bytes + link_bytes));
    profile_enter(device, STAGE_DIRECTORY);
    profile_add_bytes(device, tiles * (link_bytes + 3 * sizeof(u32))); /* and its marks, and two lists */
}

static ndlife_status read_counters(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    u32 counters[COUNTERS];
    profile_enter(self->device, STAGE_DIRECTORY);
    TRY(buffer_read(self->device, self->counters, 0, sizeof counters, counters));
    account_for_steps(store, counters[STEPPED] - store->counters[STEPPED]);
    memcpy(store->counters, counters, sizeof counters);
    return NDLIFE_OK;
}

static ndlife_status zero_counters(struct tile_store *store, enum counter first, enum counter last) {
    struct device_tiles *self = store->on_device;
    return buffer_zero(self->device, self->counters, first * sizeof(u32), (last - first + 1) * sizeof(u32));
}

ndlife_status tile_write_counters(struct tile_store *store) {
    return buffer_write(store->on_device->device, store->on_device->counters, 0, sizeof store->counters,
                        store->counters);
}

static ndlife_status read_counts(struct tile_store *store, u32 groups, u32 *counts) {
    struct device_tiles *self = store->on_device;
    return buffer_read(self->device, self->arrays[AWAKE_ODD - store->is.parity], 0, groups * sizeof *counts, counts);
}

static const struct tile_home device_home = {MOST_QUEUED, most_tiles,    grow,          clear_table,
                                             launch,      read_counters, zero_counters, read_counts};

static ndlife_status build(struct device *device, const char *prelude, const char *source, size_t group_size,
                           struct program **program) {
    struct program *built;
    TRY(program_build(device, prelude, source, group_size, &built));
    if (device->gpu_shape && program_group_size(built) < GPU_TEAM)
        return FAIL(device->context, NDLIFE_DEVICE_FAILURE, "cl-tile needs work-groups of %d items", GPU_TEAM);
    *program = built;
    return NDLIFE_OK;
}

static ndlife_status build_step(struct tile_store *store, uint64_t horizon) {
    enum { MOST_FIXED_WORDS = 32 };
    char prelude[256 + 12 * MOST_FIXED_WORDS], *end = prelude;
    bool is_life = tile_rule_is_life(store->rule);
    end += sprintf(end, "#define STEP_DIMS %u\n#define STEP_PLANES %u\n#define STEP_IS_LIFE %d\n",
                   MIN(store->is.dims, 4), tile_step_planes(&store->is), is_life);
    if (!is_life && store->rule_word_count <= MOST_FIXED_WORDS &&
        (double)store->is.capacity * (double)horizon >= OWN_CIRCUIT_WORK) {
        end += sprintf(end, "#define RULE_WORDS ");
        for (size_t i = 0; i < store->rule_word_count; i++) end += sprintf(end, "%uU,", store->rule_words[i]);
    } else if (store->on_device->step) {
        return NDLIFE_OK;
    }
    return build(store->on_device->device, prelude, tile_step_source, STEP_GROUP, &store->on_device->step);
}

/* Some drivers compile a kernel at its first launch. With no tiles and nothing listed, none has anything to do. */
static ndlife_status warm_up(struct tile_store *store) {
    struct tile_store idle = *store;
    idle.is.capacity = 0;
    for (enum counter counter = 0; counter < COUNTERS; counter++) idle.counters[counter] = 0;
    profile_enter(store->on_device->device, STAGE_SET_UP);
    TRY(tile_write_counters(&idle));
    for (enum tile_kernel kernel = 0; kernel < TILE_KERNELS; kernel++) TRY(tile_launch(&idle, kernel, 0));
    TRY(zero_from(store->on_device, store->on_device->counters, sizeof store->counters));
    return tile_write_counters(store);
}

static ndlife_status upload(struct tile_store *store, uint64_t horizon) {
    struct device_tiles *self = store->on_device;
    TRY(device_open(store->context, &self->device));
    TRY(build(self->device, "", tile_directory_source, DIRECTORY_GROUP, &self->directory));
    TRY(build_step(store, horizon));
    for (store->is.page_shift = 30; store->is.page_shift && page_bytes(store) > self->device->max_buffer_bytes;)
        store->is.page_shift--;
    self->in_place = self->device->shares_host_memory && !self->device->gpu_shape;
    if (self->device->gpu_shape) store->generations_a_wait = GPU_GENERATIONS_A_WAIT;
    TRY(check_buffer_limit(store, store->is.capacity));
    TRY(send_pieces(store));
    size_t rule_bytes = store->rule_word_count * sizeof *store->rule_words;
    TRY(buffer_create(self->device, rule_bytes, &self->rule));
    TRY(buffer_write(self->device, self->rule, 0, rule_bytes, store->rule_words));
    TRY(buffer_create(self->device, sizeof store->counters, &self->counters));
    return warm_up(store);
}

void tile_free_device_arrays(struct tile_store *store) {
    struct device_tiles *self = store->on_device;
    if (!self) return;
    cargo_free(store);
    release_pieces(store);
    buffer_release(self->device, &self->counters);
    buffer_release(self->device, &self->rule);
    memory_free(store->context, self);
    store->on_device = NULL;
    store->home = &host_home;
}

ndlife_status tile_move_to_device(struct tile_store *store, uint64_t horizon) {
    if (store->on_device) return build_step(store, horizon);
    store->on_device = memory_new(store->context, 1, sizeof *store->on_device);
    if (!store->on_device) return NDLIFE_OUT_OF_MEMORY;
    store->home = &device_home;
    ndlife_status status = upload(store, horizon);
    if (status)
        tile_free_device_arrays(store);
    else if (!store->on_device->in_place)
        tile_free_host_arrays(store);
    return status;
}

ndlife_status tile_move_to_host(struct tile_store *store) {
    if (!store->on_device) return NDLIFE_OK;
    TRY(cargo_flush(store));
    bool in_place = store->on_device->in_place;
    ndlife_status status = in_place ? NDLIFE_OK : host_home.grow(store, store->is.capacity);
    if (!status) status = read_counters(store);
    if (!status) status = read_pieces(store);
    if (!status)
        tile_free_device_arrays(store);
    else if (!in_place)
        tile_free_host_arrays(store);
    return status;
}
