#include "support/oracle.h"

#include "support/oracle_rule.h"

#include <stdlib.h>
#include <string.h>

static void *zeroed(size_t count, size_t size) {
    void *block = calloc(1, count * size + 1);
    if (!block) abort();
    return block;
}

uint64_t random_next(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static uint64_t cell_digest(const int64_t *cell, unsigned dims) {
    uint64_t hash = 0;
    for (unsigned axis = 0; axis < dims; axis++) hash = random_next(&(uint64_t){hash + (uint64_t)cell[axis]});
    return hash;
}

uint64_t oracle_digest(const struct oracle *oracle) {
    uint64_t digest = 0;
    for (size_t i = 0; i < oracle->count; i++) {
        uint64_t hash = cell_digest(&oracle->cells[i * oracle->dims], oracle->dims);
        digest += oracle->states[i] == 1 ? hash : random_next(&(uint64_t){hash + oracle->states[i]});
    }
    return digest;
}

static int by_last_axis(const void *left, const void *right, void *dims) {
    const int64_t *a = left, *b = right;
    for (unsigned axis = *(unsigned *)dims; axis--;)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

void oracle_add_states(struct oracle *oracle, const int64_t *cells, const uint8_t *states, size_t count) {
    size_t dims = oracle->dims, size = dims * sizeof *cells, old = oracle->count, total = old + count;
    unsigned width = oracle->dims + 1; /* of an entry: the state, which thus sorts last, and then the cell */
    int64_t *all = zeroed(total, width * sizeof *all);
    struct oracle_rule rule = oracle_rule_read(oracle->rule ? oracle->rule : "B/S", oracle->dims);
    for (size_t i = 0; i < total; i++) {
        all[i * width] = i < old ? oracle->states[i] : states ? states[i - old] : 1;
        memcpy(&all[i * width + 1], i < old ? &oracle->cells[i * dims] : &cells[(i - old) * dims], size);
        oracle_rule_wrap(&rule, &all[i * width + 1]);
    }
    qsort_r(all, total, width * sizeof *all, by_last_axis, &width);
    oracle_free(oracle);
    oracle->cells = zeroed(total, size);
    oracle->states = zeroed(total, 1);
    for (size_t i = 0; i < total; i++) {
        if (i && !memcmp(&all[i * width + 1], &all[(i - 1) * width + 1], size)) continue;
        oracle->states[oracle->count] = (uint8_t)all[i * width];
        memcpy(&oracle->cells[oracle->count++ * dims], &all[i * width + 1], size);
    }
    free(all);
}

void oracle_add(struct oracle *oracle, const int64_t *cells, size_t count) {
    oracle_add_states(oracle, cells, NULL, count);
}

void oracle_add_soup(struct oracle *oracle, const struct soup_recipe *soup) {
    uint64_t state = soup->seed, volume = 1;
    for (unsigned axis = 0; axis < soup->axes; axis++) volume *= soup->size[axis];
    int64_t *cells = zeroed(volume * soup->copies * oracle->dims, sizeof *cells);
    size_t count = 0;
    for (uint64_t copy = 0; copy < soup->copies; copy++) {
        uint64_t corner[ORACLE_MAX_DIMS] = {0};
        for (unsigned axis = 0; soup->spread && axis < soup->axes; axis++)
            corner[axis] = random_next(&state) % soup->spread;
        for (uint64_t position = 0; position < volume; position++) {
            if ((double)(random_next(&state) >> 11) * 0x1p-53 >= soup->density) continue;
            uint64_t rest = position;
            for (unsigned axis = 0; axis < soup->axes; rest /= soup->size[axis++])
                cells[count * oracle->dims + axis] = (int64_t)(corner[axis] + rest % soup->size[axis]);
            count++;
        }
    }
    oracle_add(oracle, cells, count);
    free(cells);
}

void oracle_keep(struct oracle *oracle, const int64_t *min, const int64_t *max, bool inside) {
    size_t dims = oracle->dims, kept = 0;
    for (size_t i = 0; i < oracle->count; i++) {
        const int64_t *cell = &oracle->cells[i * dims];
        bool is_inside = true;
        for (size_t axis = 0; axis < dims; axis++) is_inside &= min[axis] <= cell[axis] && cell[axis] <= max[axis];
        if (is_inside != inside) continue;
        oracle->states[kept] = oracle->states[i];
        memmove(&oracle->cells[kept++ * dims], cell, dims * sizeof *cell);
    }
    oracle->count = kept;
}

void oracle_free(struct oracle *oracle) {
    free(oracle->cells);
    free(oracle->states);
    oracle->cells = NULL;
    oracle->states = NULL;
    oracle->count = 0;
}

/* A position that is not dead, or is beside a live cell. */
struct site {
    struct site *next_in_bucket;
    unsigned wrapped_axes; /* round int64 */
    unsigned state, neighbours, arrangement;
    int64_t cell[];
};

struct census {
    unsigned dims;
    int range;
    struct oracle_rule rule;
    bool wraps_by_itself; /* each axis does, if at all */
    struct site **buckets;
    size_t bucket_count, sites;
    const struct oracle *oracle;
    int offset[ORACLE_MAX_DIMS];
};

static struct site *site_at(struct census *census, const int64_t *cell, unsigned wrapped_axes) {
    size_t size = census->dims * sizeof *cell;
    struct site **link = &census->buckets[cell_digest(cell, census->dims) % census->bucket_count];
    while (*link && ((*link)->wrapped_axes != wrapped_axes || memcmp((*link)->cell, cell, size) != 0))
        link = &(*link)->next_in_bucket;
    if (*link) return *link;
    *link = zeroed(1, sizeof **link + size);
    (*link)->wrapped_axes = wrapped_axes;
    memcpy((*link)->cell, cell, size);
    census->sites++;
    return *link;
}

static void count_at(struct census *census, const int64_t *position, bool has_moved, unsigned wrapped_axes) {
    const struct oracle *oracle = census->oracle;
    const int *offset = census->offset;
    if (has_moved && oracle->is_neighbour && !oracle->is_neighbour(offset, census->dims, census->range)) return;
    if (census->rule.neighbourhood == 'H' && offset[0] * offset[1] < 0) return;
    int64_t cell[ORACLE_MAX_DIMS];
    memcpy(cell, position, census->dims * sizeof *cell);
    if (!(census->wraps_by_itself ? oracle_rule_wrap(&census->rule, cell) : oracle_rule_is_inside(&census->rule, cell)))
        return;
    struct site *site = site_at(census, cell, wrapped_axes);
    site->neighbours += has_moved;
    if (census->dims == 2 && census->range == 1) site->arrangement |= 1U << (4 + 3 * offset[1] + offset[0]);
}

/* Visits every way to move the cell within the range on this axis and the later ones. */
static void visit(struct census *census, int64_t *cell, unsigned axis, bool has_moved, unsigned wrapped_axes) {
    if (axis == census->dims) {
        count_at(census, cell, has_moved, wrapped_axes);
        return;
    }
    int64_t home = cell[axis];
    for (int move = -census->range; move <= census->range; move++) {
        census->offset[axis] = move;
        if (move && has_moved && census->rule.neighbourhood == 'V') continue;
        unsigned wrapped = __builtin_add_overflow(home, move, &cell[axis]);
        visit(census, cell, axis + 1, has_moved || move, wrapped_axes | wrapped << axis);
    }
    cell[axis] = home;
}

/* On the other grids, which are 2D, each position just outside counts as the cell that it copies. */
static void visit_border(struct census *census) {
    const int64_t *sides = census->rule.sides, range = census->range;
    for (int64_t y = -(sides[1] / 2) - range; y < sides[1] - sides[1] / 2 + range; y++) {
        for (int64_t x = -(sides[0] / 2) - range; x < sides[0] - sides[0] / 2 + range; x++) {
            int64_t outer[] = {x, y}, inner[] = {x, y};
            if (oracle_rule_is_inside(&census->rule, outer)) continue;
            oracle_rule_wrap(&census->rule, inner);
            if (site_at(census, inner, 0)->state == 1) visit(census, outer, 0, false, 0);
        }
    }
}

static unsigned next_state(const struct oracle_rule *rule, const struct site *site) {
    if (site->state <= 1 && oracle_rule_lives(rule, site->state, site->neighbours, site->arrangement)) return 1;
    return site->state ? (site->state + 1) % rule->states : 0;
}

bool oracle_step(struct oracle *oracle) {
    struct census census = {.dims = oracle->dims,
                            .range = oracle->is_neighbour ? oracle->range : 1,
                            .rule = oracle_rule_read(oracle->rule, oracle->dims),
                            .bucket_count = oracle->count + 1,
                            .oracle = oracle};
    census.wraps_by_itself = strchr("TP", census.rule.grid) && !census.rule.shift;
    for (unsigned axis = 0; axis < (census.rule.neighbourhood ? 2 : census.dims); axis++) census.bucket_count *= 3;
    census.buckets = zeroed(census.bucket_count, sizeof(struct site *));
    for (size_t i = 0; i < oracle->count; i++) {
        site_at(&census, &oracle->cells[i * census.dims], 0)->state = oracle->states[i];
        if (oracle->states[i] == 1) visit(&census, &oracle->cells[i * census.dims], 0, false, 0);
    }
    if (!census.wraps_by_itself) visit_border(&census);

    size_t size = census.dims * sizeof(int64_t), count = 0;
    int64_t *next = zeroed(census.sites, size);
    uint8_t *states = zeroed(census.sites, 1);
    bool fits = true;
    for (size_t bucket = 0; bucket < census.bucket_count; bucket++) {
        for (struct site *site; (site = census.buckets[bucket]); free(site)) {
            census.buckets[bucket] = site->next_in_bucket;
            states[count] = (uint8_t)next_state(&census.rule, site);
            if (!states[count]) continue;
            fits &= !site->wrapped_axes;
            memcpy(&next[count++ * census.dims], site->cell, size);
        }
    }
    if (fits) {
        oracle_free(oracle);
        oracle_add_states(oracle, next, states, count);
    }
    free(next);
    free(states);
    free(census.buckets);
    return fits;
}
