#include "support/oracle.h"

#include <ctype.h>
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
    for (size_t i = 0; i < oracle->count; i++) digest += cell_digest(&oracle->cells[i * oracle->dims], oracle->dims);
    return digest;
}

static int by_last_axis(const void *left, const void *right, void *dims) {
    const int64_t *a = left, *b = right;
    for (unsigned axis = *(unsigned *)dims; axis--;)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

void oracle_add(struct oracle *oracle, const int64_t *cells, size_t count) {
    size_t dims = oracle->dims, size = dims * sizeof *cells, total = oracle->count + count;
    int64_t *all = zeroed(total, size);
    if (oracle->count) memcpy(all, oracle->cells, oracle->count * size);
    if (count) memcpy(&all[oracle->count * dims], cells, count * size);
    qsort_r(all, total, size, by_last_axis, &oracle->dims);
    oracle_free(oracle);
    oracle->cells = all;
    for (size_t i = 0; i < total; i++)
        if (i + 1 == total || memcmp(&all[i * dims], &all[(i + 1) * dims], size) != 0)
            memmove(&all[oracle->count++ * dims], &all[i * dims], size);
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
        if (is_inside == inside) memmove(&oracle->cells[kept++ * dims], cell, dims * sizeof *cell);
    }
    oracle->count = kept;
}

void oracle_free(struct oracle *oracle) {
    free(oracle->cells);
    oracle->cells = NULL;
    oracle->count = 0;
}

static bool rule_lists(const char *rule, char letter, unsigned long count) {
    bool has_commas = strpbrk(rule, ",-") != NULL;
    for (char *at = strchr(rule, letter) + 1; isdigit((unsigned char)*at); at += *at == ',') {
        unsigned long low = has_commas ? strtoul(at, &at, 10) : (unsigned long)(*at++ - '0');
        unsigned long high = *at == '-' ? strtoul(at + 1, &at, 10) : low;
        if (low <= count && count <= high) return true;
    }
    return false;
}

/* A position that is alive or beside a live cell. */
struct site {
    struct site *next_in_bucket;
    unsigned wrapped_axes, neighbours;
    bool alive;
    int64_t cell[];
};

struct census {
    unsigned dims;
    bool is_moore;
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

/* Visits every way to move the cell within the range on this axis and the later ones. */
static void visit(struct census *census, int64_t *cell, unsigned axis, bool has_moved, unsigned wrapped_axes) {
    const struct oracle *oracle = census->oracle;
    int range = oracle->is_neighbour ? oracle->range : 1;
    if (axis == census->dims) {
        if (has_moved && oracle->is_neighbour && !oracle->is_neighbour(census->offset, census->dims, range)) return;
        struct site *site = site_at(census, cell, wrapped_axes);
        site->neighbours += has_moved;
        site->alive |= !has_moved;
        return;
    }
    int64_t home = cell[axis];
    for (int move = -range; move <= range; move++) {
        census->offset[axis] = move;
        if (move && has_moved && !census->is_moore) continue;
        unsigned wrapped = __builtin_add_overflow(home, move, &cell[axis]);
        visit(census, cell, axis + 1, has_moved || move, wrapped_axes | wrapped << axis);
    }
    cell[axis] = home;
}

bool oracle_step(struct oracle *oracle) {
    struct census census = {oracle->dims, !strchr(oracle->rule, 'V'), NULL, oracle->count + 1, 0, oracle, {0}};
    for (unsigned axis = 0; axis < (census.is_moore ? census.dims : 2); axis++) census.bucket_count *= 3;
    census.buckets = zeroed(census.bucket_count, sizeof(struct site *));
    for (size_t i = 0; i < oracle->count; i++) visit(&census, &oracle->cells[i * census.dims], 0, false, 0);

    size_t size = census.dims * sizeof(int64_t), count = 0;
    int64_t *next = zeroed(census.sites, size);
    bool fits = true;
    for (size_t bucket = 0; bucket < census.bucket_count; bucket++) {
        for (struct site *site; (site = census.buckets[bucket]); free(site)) {
            census.buckets[bucket] = site->next_in_bucket;
            if (!rule_lists(oracle->rule, site->alive ? 'S' : 'B', site->neighbours)) continue;
            fits &= !site->wrapped_axes;
            memcpy(&next[count++ * census.dims], site->cell, size);
        }
    }
    if (fits) {
        oracle_free(oracle);
        oracle_add(oracle, next, count);
    }
    free(next);
    free(census.buckets);
    return fits;
}
