#include "analysis/search/layout.h"

#include "base/memory.h"
#include "common/states.h"
#include "engines/rule_circuit.h"
#include "engines/table_circuit.h"

#include <string.h>

_Static_assert(sizeof(struct arena) <= ARENA_HEADER_WORDS * sizeof(uint64_t), "the header fits");
_Static_assert(sizeof(struct ghost) == GHOST_WORDS * sizeof(uint64_t), "a ghost has no padding");

enum { MOST_RANGE = 63 };

struct extent runs_extent(const struct run *runs, size_t count, unsigned dims) {
    struct extent extent = {{0}, {0}};
    for (unsigned axis = 0; axis < dims; axis++) {
        int32_t min = INT32_MAX, max = INT32_MIN;
        for (const struct run *run = runs; run < runs + count; run++) {
            min = MIN(min, run->at[axis] + (axis ? 0 : __builtin_ctzll(run->bits)));
            max = MAX(max, run->at[axis] + (axis ? 0 : 63 - __builtin_clzll(run->bits)));
        }
        extent.min[axis] = min;
        extent.max[axis] = max;
    }
    return extent;
}

uint64_t runs_population(const struct run *runs, size_t count) {
    uint64_t population = 0;
    for (size_t i = 0; i < count; i++) population += (uint64_t)__builtin_popcountll(runs[i].bits);
    return population;
}

static enum arena_kind kind_of(const struct rule *rule) {
    if (rule->has_table) return TABLE_2D;
    if (rule->neighbourhood != MOORE || rule->range != 1) return BY_NEIGHBOURS;
    if (rule->dims > 2) return rule_circuit_planes(rule) == FEW_PLANES ? FEW_BY_AXES : MANY_BY_AXES;
    return rule_circuit_is_life(rule) && !rule->dying_states && !rule_is_bounded(rule) ? LIFE_2D : TOTAL_2D;
}

static ndlife_status add_offset(void *user, const int64_t *offset) {
    struct arena_stencil *stencil = user;
    for (unsigned axis = 0; axis < stencil->rule->dims; axis++)
        TRY(APPEND(stencil->context, stencil->offsets, (int32_t)offset[axis]));
    return NDLIFE_OK;
}

ndlife_status arena_stencil_new(ndlife_context *context, const struct rule *rule, struct arena_stencil *stencil) {
    *stencil = (struct arena_stencil){.context = context, .rule = rule};
    if (rule->range > MOST_RANGE || rule_neighbours(rule) >= (1 << NEIGHBOUR_PLANES) - 1)
        return FAIL(context, NDLIFE_BAD_INPUT, "a search needs a rule of range at most %d, with at most %d neighbours",
                    MOST_RANGE, (1 << NEIGHBOUR_PLANES) - 2);
    enum arena_kind kind = kind_of(rule);
    if (kind == BY_NEIGHBOURS) TRY(rule_visit_offsets(context, rule, add_offset, stencil));
    size_t count = 0;
    uint32_t *circuit = kind == TABLE_2D   ? table_circuit_words(context, rule, &count)
                        : kind <= TOTAL_2D ? rule_circuit_words(context, rule, &count)
                                           : rule_circuit_toggles(context, rule, &count);
    stencil->packed_bytes = sizeof *stencil->packed + count * sizeof *circuit;
    stencil->packed = circuit ? memory_new(context, 1, stencil->packed_bytes) : NULL;
    if (stencil->packed) {
        *stencil->packed = (struct arena_rule){
            .kind = kind,
            .dims = rule->dims,
            .total_planes = rule_circuit_planes(rule),
            .states = rule_states(rule),
            .countdown_planes = rule->dying_states ? 32 - (uint32_t)__builtin_clz(rule->dying_states) : 0,
            .is_bounded = rule_is_bounded(rule),
            .neighbours = (uint32_t)stencil->offsets.count / rule->dims};
        memcpy(stencil->packed + 1, circuit, count * sizeof *circuit);
    }
    memory_free(context, circuit);
    return stencil->packed ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

void arena_stencil_free(struct arena_stencil *stencil) {
    if (!stencil->context) return;
    memory_free(stencil->context, stencil->packed);
    FREE_LIST(stencil->context, stencil->offsets);
}

double interior_words(const struct arena_stencil *stencil, const struct extent *interior) {
    double words = 1;
    for (unsigned axis = 0; axis < stencil->rule->dims; axis++) {
        int64_t side = (int64_t)interior->max[axis] - interior->min[axis] + 1 + 2 * (int64_t)stencil->rule->range;
        words *= (double)(axis ? side : DIVIDE_UP(side, 64));
    }
    return words;
}

static size_t aligned(size_t words) {
    return DIVIDE_UP(words, ARENA_ALIGNMENT) * ARENA_ALIGNMENT;
}

size_t layout_scratch_words(const struct layout *layout, const struct arena_stencil *stencil) {
    const struct arena *arena = layout_arena(layout);
    return aligned((size_t)scratch_planes(stencil->packed) * arena_plane_stride(arena) + arena->guard_words +
                   arena->ghosts);
}

size_t layout_work(const struct layout *layout, const struct arena_stencil *stencil) {
    const struct arena_rule *rule = stencil->packed;
    size_t passes = rule->kind == TABLE_2D ? 16 : scratch_planes(rule) + rule->neighbours;
    return arena_words(layout_arena(layout)) * passes / ARENA_ALIGNMENT + layout_arena(layout)->ghosts;
}

/* The arena's box, border included. */
static struct extent outer_box(const struct layout *layout, const struct rule *rule) {
    struct extent box = layout->interior;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        box.min[axis] -= (int32_t)rule->range;
        box.max[axis] += (int32_t)rule->range;
    }
    return box;
}

/* Of a position in the box, within its column. */
static size_t word_in_column(const struct arena *arena, const struct extent *box, unsigned dims, const int32_t *at) {
    size_t index = (size_t)(at[1] - box->min[1]);
    for (unsigned axis = 2; axis < dims; axis++) index += (size_t)(at[axis] - box->min[axis]) * arena->strides[axis];
    return index;
}

/* Flips the bits of the cells in `part`. */
static void flip_box(const struct arena *arena, const struct extent *box, unsigned dims, const struct extent *part,
                     uint64_t *plane) {
    size_t length = (size_t)(part->max[1] - part->min[1]) + 1;
    for (uint32_t column = 0; column < arena->columns; column++, plane += arena->column_words) {
        int32_t x = box->min[0] + 64 * (int32_t)column;
        int32_t first = MAX(part->min[0] - x, 0), last = MIN(part->max[0] - x, 63);
        if (first > last) continue;
        uint64_t bits = UINT64_MAX >> (63 - (last - first)) << first;
        struct extent line = *part;
        do {
            uint64_t *words = plane + word_in_column(arena, box, dims, line.min);
            for (size_t y = 0; y < length; y++) words[y] ^= bits;
        } while (extent_next(part, 2, dims, line.min));
    }
}

struct bit_address {
    uint32_t word, bit;
};

static struct bit_address address_of(const struct arena *arena, const struct extent *box, unsigned dims,
                                     const int32_t *at) {
    uint32_t x = (uint32_t)(at[0] - box->min[0]);
    return (struct bit_address){x / 64 * arena->column_words + (uint32_t)word_in_column(arena, box, dims, at), x % 64};
}

/* Joins the last ghost if it can. */
static ndlife_status add_ghost(struct layout *layout, ndlife_context *context, struct bit_address from,
                               struct bit_address to) {
    word_list *memory = &layout->memory;
    struct ghost ghost = {from.word, to.word, (to.bit - from.bit) % 64, UINT64_C(1) << to.bit};
    if (layout_arena(layout)->ghosts) {
        struct ghost last;
        memcpy(&last, memory->items + memory->count - GHOST_WORDS, sizeof last);
        if (last.from == ghost.from && last.to == ghost.to && last.rotation == ghost.rotation) {
            ghost.mask |= last.mask;
            memory->count -= GHOST_WORDS;
            layout_arena(layout)->ghosts--;
        }
    }
    TRY(RESERVE(context, *memory, aligned(memory->count + GHOST_WORDS)));
    memcpy(memory->items + memory->count, &ghost, sizeof ghost);
    memory->count += GHOST_WORDS;
    layout_arena(layout)->ghosts++;
    return NDLIFE_OK;
}

static ndlife_status add_ghosts(struct layout *layout, const struct arena_stencil *stencil, const struct extent *box,
                                const struct extent *grid) {
    unsigned dims = stencil->rule->dims;
    struct extent cell = *box;
    int32_t *at = cell.min;
    do {
        bool is_inside = true;
        int64_t wrapped[NDLIFE_MAX_DIMS];
        for (unsigned axis = 0; axis < dims; axis++) {
            is_inside &= at[axis] >= grid->min[axis] && at[axis] <= grid->max[axis];
            wrapped[axis] = at[axis];
        }
        if (is_inside) at[0] = grid->max[0];
        if (is_inside || !grid_wrap(&stencil->rule->grid, dims, wrapped)) continue;
        int32_t from[ARENA_MAX_DIMS] = {0};
        for (unsigned axis = 0; axis < dims; axis++) from[axis] = (int32_t)wrapped[axis];
        const struct arena *arena = layout_arena(layout);
        TRY(add_ghost(layout, stencil->context, address_of(arena, box, dims, from), address_of(arena, box, dims, at)));
    } while (extent_next(box, 0, dims, at));
    return NDLIFE_OK;
}

static ndlife_status add_grid(struct layout *layout, const struct arena_stencil *stencil, const struct extent *box) {
    const struct rule *rule = stencil->rule;
    struct extent grid = *box;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        if (!rule->grid.sides[axis]) continue;
        grid.min[axis] = layout->interior.min[axis];
        grid.max[axis] = layout->interior.max[axis];
    }
    const struct arena *arena = layout_arena(layout);
    uint64_t *memory = layout->memory.items;
    flip_box(arena, box, rule->dims, &grid, memory + arena_plane_at(arena, inside_plane(stencil->packed)));
    return rule->grid.topology == WALLS ? NDLIFE_OK : add_ghosts(layout, stencil, box, &grid);
}

static void add_neighbours(const struct arena *arena, const struct arena_stencil *stencil, uint64_t *neighbours) {
    const int32_t *offset = stencil->offsets.items;
    for (size_t i = 0; i < stencil->packed->neighbours; i++, offset += stencil->rule->dims) {
        int64_t distance = arena->guard_words;
        for (unsigned axis = 1; axis < stencil->rule->dims; axis++)
            distance += (int64_t)offset[axis] * arena->strides[axis];
        neighbours[i] = (uint64_t)distance << NEIGHBOUR_X_BITS | (uint64_t)(offset[0] + 64);
    }
}

static void add_runs(const struct arena *header, const struct arena_stencil *stencil, const struct extent *box,
                     const run_list *runs, uint64_t *cells) {
    const struct arena arena = *header;
    const struct extent corner = *box;
    unsigned dims = stencil->rule->dims, states = rule_states(stencil->rule);
    for (const struct run *run = runs->items, *end = run + runs->count; run < end; run++) {
        int32_t first = __builtin_ctzll(run->bits), x = run->at[0] + first - corner.min[0];
        uint64_t bits = run->bits >> first, low = bits << (x & 63), high = bits >> 1 >> (~x & 63);
        uint64_t *word = cells + (size_t)x / 64 * arena.column_words + word_in_column(&arena, &corner, dims, run->at);
        uint32_t planes = run->state == 1 ? 1 : (states - run->state) << 1;
        for (; planes; planes >>= 1, word += arena_plane_stride(&arena)) {
            if (!(planes & 1)) continue;
            *word |= low;
            word[high ? arena.column_words : 0] |= high;
        }
    }
}

ndlife_status layout_fill(struct layout *layout, const struct arena_stencil *stencil, const run_list *runs,
                          uint32_t generation) {
    const struct rule *rule = stencil->rule;
    struct extent box = outer_box(layout, rule);
    struct arena arena = {.columns = (uint32_t)(box.max[0] - box.min[0]) / 64 + 1,
                          .generation = generation,
                          .first_generation = generation,
                          .next_snapshot = generation};
    size_t words = 1, reach = 0;
    for (unsigned axis = 1; axis < rule->dims; axis++) {
        arena.strides[axis] = (uint32_t)words;
        reach += words * rule->range;
        words *= (size_t)(box.max[axis] - box.min[axis]) + 1;
    }
    arena.column_words = (uint32_t)aligned(words);
    arena.guard_words = (uint32_t)aligned(reach);

    size_t count = arena_ghosts_at(&arena, stencil->packed);
    TRY(RESERVE(stencil->context, layout->memory, aligned(count)));
    uint64_t *memory = memset(layout->memory.items, 0, count * sizeof *memory);
    layout->memory.count = count;
    memcpy(memory, &arena, sizeof arena);
    uint64_t *border =
        memset(memory + arena_plane_at(&arena, PLANE_BORDER), 0xff, arena_words(&arena) * sizeof *border);
    flip_box(&arena, &box, rule->dims, &layout->interior, border);
    add_runs(&arena, stencil, &box, runs, memory + arena_plane_at(&arena, PLANE_CELLS));
    add_neighbours(&arena, stencil, memory + arena_neighbours_at(&arena, stencil->packed));
    if (rule_is_bounded(rule)) TRY(add_grid(layout, stencil, &box));
    layout->memory.count = aligned(layout->memory.count);
    return NDLIFE_OK;
}

/* `run` has the position of the line's first word. There must be space for a run for each state of each word. */
static struct run *read_line(struct state_planes planes, const uint64_t *words, size_t length, struct run run,
                             struct run *to) {
    int32_t first_y = run.at[1];
    for (size_t y = 0; y < length; y++) {
        *to = run;
        to->at[1] = first_y + (int32_t)y;
        to->bits = words[y];
        to += words[y] != 0;
    }
    for (size_t y = 0; planes.countdown_planes && y < length; y++, run.at[1]++) {
        for (uint64_t rest = dying_cells(planes, words + y); rest; rest &= ~run.bits) {
            struct state_set set = cells_like(planes, words + y, LOWEST_BIT(rest));
            run.bits = set.cells;
            run.state = set.state;
            *to++ = run;
        }
    }
    return to;
}

ndlife_status layout_read(const struct layout *layout, const struct arena_stencil *stencil, run_list *runs) {
    const struct arena *arena = layout_arena(layout);
    struct extent box = outer_box(layout, stencil->rule);
    struct state_planes planes = {stencil->packed->states, stencil->packed->countdown_planes,
                                  arena_plane_stride(arena)};
    size_t length = (size_t)(box.max[1] - box.min[1]) + 1, most_runs = length * MIN(planes.states - 1, 64) + 1;
    const uint64_t *cells = layout->memory.items + arena_plane_at(arena, PLANE_CELLS);
    runs->count = 0;
    for (uint32_t column = 0; column < arena->columns; column++, cells += arena->column_words) {
        struct run run = {.state = 1};
        memcpy(run.at, box.min, sizeof run.at);
        run.at[0] += 64 * (int32_t)column;
        const uint64_t *line = cells;
        do {
            uint64_t any = planes.countdown_planes;
            for (size_t y = 0; y < length; y++) any |= line[y];
            if (any) {
                TRY(RESERVE(stencil->context, *runs, runs->count + most_runs));
                runs->count = (size_t)(read_line(planes, line, length, run, runs->items + runs->count) - runs->items);
            }
            line += length;
        } while (extent_next(&box, 2, stencil->rule->dims, run.at));
    }
    return NDLIFE_OK;
}
