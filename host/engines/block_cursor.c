/* Output order crosses each block many times. The blocks that agree on the axes from k up form a run, and the cursor
 * walks that run once for each layer of axis k. */
#include "engines/block_cursor.h"

#include "base/memory.h"

struct block_cursor {
    ndlife_context *context;
    struct block_list list;
    struct box box;
    struct level {
        size_t begin, end; // the run
        u64 origin;        // that its blocks share
        unsigned layer;    // the next one to walk
        unsigned bit;      // where the layer being walked starts in a block
    } levels[MAX_AXES + 1];
    unsigned axis;              // of the level being walked; dims at the end
    int64_t position[MAX_AXES]; // of the row being walked, apart from x
    struct row {                // the part of it that is in one block
        const u64 *word;
        unsigned bit; // where it starts in the word
        u64 origin;
        u64 cells; // that are still to be given
    } row;
};

/* The `width` bits from `bit` on; for more than a word of them, the OR of the words. */
static u64 bits_at(const struct block_cursor *self, size_t index, unsigned bit, unsigned width) {
    const u64 *words = self->list.words(self->list.state, index) + bit / 64;
    if (width < 64) return occupied_cells(self->list.planes, words) >> bit % 64 & (((u64)1 << width) - 1);
    u64 any = 0;
    for (unsigned i = 0; i < width / 64; i++) any |= occupied_cells(self->list.planes, words + i);
    return any;
}

static u64 origin_at(const struct block_cursor *self, size_t index, unsigned axis) {
    return self->list.origin(self->list.state, index, self->list.fields[axis]);
}

/* Moves a level on to its next run inside the level above; false if there is none. */
static bool next_run(struct block_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    size_t limit = level[1].end;
    if (level->end == limit) return false;
    level->begin = level->end++;
    level->layer = 0;
    level->origin = origin_at(self, level->begin, axis);
    while (level->end < limit && origin_at(self, level->end, axis) == level->origin) level->end++;
    return true;
}

/* Takes a level's next layer, and says whether it holds anything to read. */
static bool enter_layer(struct block_cursor *self, unsigned axis) {
    struct level *level = &self->levels[axis];
    unsigned shift = self->list.fields[axis].shift, layer = level->layer++;
    level->bit = level[1].bit + (layer << shift);
    int64_t at = self->position[axis] = (int64_t)(level->origin + layer);
    if (at < self->box.min[axis] || at > self->box.max[axis]) return false;
    for (size_t index = level->begin; index < level->end; index++)
        if (bits_at(self, index, level->bit, 1U << shift)) return true;
    return false;
}

static void open_level(struct block_cursor *self, unsigned axis) {
    self->axis = axis;
    self->levels[axis].end = self->levels[axis + 1].begin;
    self->levels[axis].layer = self->list.layers[axis];
}

/* Moves on until the lowest level has a block left in its row; false at the end. */
static bool find_row(struct block_cursor *self) {
    while (self->axis < self->list.dims) {
        unsigned axis = self->axis;
        const struct level *level = &self->levels[axis];
        if (axis == 0 && level->end < level[1].end) return true;
        if (axis == 0 || (level->layer == self->list.layers[axis] && !next_run(self, axis)))
            self->axis++;
        else if (enter_layer(self, axis))
            open_level(self, axis - 1);
    }
    return false;
}

/* Drops the cells of a row that are outside the box. */
static u64 clip_row(const struct box *box, u64 origin, u64 row) {
    while (row && (int64_t)(origin + LOWEST_BIT(row)) < box->min[0]) row &= row - 1;
    for (unsigned last; row && (int64_t)(origin + (last = 63 - (unsigned)__builtin_clzll(row))) > box->max[0];)
        row ^= (u64)1 << last;
    return row;
}

/* Moves to the next block of the row being walked. */
static struct row next_block(struct block_cursor *self) {
    size_t index = self->levels[0].end++;
    unsigned bit = self->levels[1].bit;
    struct row row = {.word = self->list.words(self->list.state, index) + bit / 64, .bit = bit % 64};
    row.cells = occupied_cells(self->list.planes, row.word) >> row.bit;
    row.cells &= UINT64_MAX >> (64 - (1U << self->list.fields[0].bits));
    if (!row.cells) return row;
    row.origin = origin_at(self, index, 0);
    row.cells = clip_row(&self->box, row.origin, row.cells);
    return row;
}

/* A row's first cells, up to one in another state. */
static struct state_set first_of_a_state(struct state_planes planes, const struct row *row) {
    struct state_set set = cells_like(planes, row->word, row->bit + LOWEST_BIT(row->cells));
    u64 others = row->cells & ~(set.cells >> row->bit);
    return (struct state_set){set.state, row->cells & (others - 1) & ~others};
}

static ndlife_status next_strips(void *state, int64_t *strips, size_t capacity, size_t *count) {
    enum { ROWS_A_CHECK = 1 << 20 }; /* for a box that leaves out nearly all of them */
    struct block_cursor *self = state;
    unsigned dims = self->list.dims;
    bool has_states = self->list.planes.countdown_planes;
    struct row *row = &self->row;
    *count = 0;
    for (size_t rows = 1; *count < capacity && (row->cells || find_row(self)); rows++) {
        if (rows % ROWS_A_CHECK == 0) TRY(context_check_cancel(self->context));
        if (!row->cells) *row = next_block(self);
        if (!row->cells) continue;
        struct state_set set =
            has_states ? first_of_a_state(self->list.planes, row) : (struct state_set){1, row->cells};
        row->cells ^= set.cells;
        int64_t *strip = strips + (*count)++ * (dims + 1 + has_states);
        strip[0] = (int64_t)(row->origin + LOWEST_BIT(set.cells));
        for (unsigned axis = 1; axis < dims; axis++) strip[axis] = self->position[axis];
        strip[dims] = (int64_t)(set.cells >> LOWEST_BIT(set.cells));
        if (has_states) strip[dims + 1] = set.state;
    }
    return NDLIFE_OK;
}

static void free_cursor(void *state) {
    struct block_cursor *self = state;
    self->list.free(self->list.state);
    memory_free(self->context, self);
}

ndlife_status block_cursor_new(ndlife_context *context, const struct block_list *list, const struct box *box,
                               ndlife_cursor **cursor) {
    static const struct cursor_source live = {.gives_strips = true, .next = next_strips, .free = free_cursor};
    static const struct cursor_source with_states = {
        .gives_strips = true, .gives_states = true, .next = next_strips, .free = free_cursor};
    struct block_cursor *self = memory_new(context, 1, sizeof *self);
    if (!self) {
        list->free(list->state);
        return NDLIFE_OUT_OF_MEMORY;
    }
    *self = (struct block_cursor){.context = context, .list = *list, .box = *box};
    self->levels[list->dims].end = list->count;
    open_level(self, list->dims - 1);
    return cursor_new(context, list->dims, list->planes.countdown_planes ? &with_states : &live, self, cursor);
}
