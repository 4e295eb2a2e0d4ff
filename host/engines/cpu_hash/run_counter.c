#include "engines/cpu_hash/run_counter.h"

#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_layout.h"

enum {
    LEAST_BAND_BITS = 15,
    MOST_BAND_BITS = 20,
    MOST_KEY_BITS = 62, /* so that keys and offsets add as signed numbers */
    OVERHANG = 16,      /* a trapezoid's last bend can lie 2 past its band, and this rounds that up to a cache line */
};

/* Rough costs, in units of the time that summing one key of a band takes. */
enum { TRAPEZOID_COST = 3, SEARCH_COST = 20 };

/* From `first` up to but not including `end`. */
struct run {
    int64_t first, end;
};

static ndlife_status extend(struct key_list *list, ndlife_context *context, int64_t key) {
    struct run *runs = list->keys;
    if (list->count && runs[list->count - 1].end == key) {
        runs[list->count - 1].end++;
        return NDLIFE_OK;
    }
    TRY(key_list_reserve(list, context, 1, sizeof *runs));
    ((struct run *)list->keys)[list->count++] = (struct run){key, key + 1};
    return NDLIFE_OK;
}

struct row_finder {
    struct key_list *rows;
    const struct key_set *set;
};

static ndlife_status add_offset(void *user, const int64_t *offset) {
    struct row_finder *finder = user;
    const struct key_layout *layout = finder->set->layout;
    int64_t key = 0;
    for (unsigned axis = 0; axis < layout->dims; axis++) key += offset[axis] * (INT64_C(1) << layout->axes[axis].shift);
    return extend(finder->rows, finder->set->context, key);
}

static int64_t key_number(const struct key_set *set, size_t index) {
    return set->key_bytes == sizeof(uint32_t) ? ((const uint32_t *)set->keys)[index]
                                              : ((const int64_t *)set->keys)[index];
}

static ndlife_status count_runs(const struct key_set *set, struct watch *watch, size_t *runs) {
    *runs = 1;
    for (size_t i = 1; i < set->count; i++) {
        TRY(watch_tick(watch, 1));
        *runs += key_number(set, i) != key_number(set, i - 1) + 1;
    }
    return NDLIFE_OK;
}

static size_t array_length(const struct run_counter *counter) {
    return ((size_t)1 << counter->band_bits) + OVERHANG;
}

static ndlife_status list_runs(struct run_counter *counter, const struct key_set *set, struct watch *watch) {
    if (!counter->rows.count)
        TRY(rule_visit_offsets(set->context, set->rule, add_offset, &(struct row_finder){&counter->rows, set}));
    counter->runs.count = 0;
    for (size_t i = 0; i < set->count; i++) {
        TRY(watch_tick(watch, 1));
        TRY(extend(&counter->runs, set->context, key_number(set, i)));
    }
    return NDLIFE_OK;
}

/* No offset is larger, as a key. */
static int64_t corner_offset(const struct key_set *set) {
    int64_t key = 0;
    for (unsigned axis = 0; axis < set->rule->dims; axis++)
        key += (int64_t)set->rule->range << set->layout->axes[axis].shift;
    return key;
}

ndlife_status run_counter_plan(struct run_counter *counter, const struct key_set *set, double rival_cost) {
    counter->bands = 0;
    counter->band_bits = MAX(set->layout->axes[0].bits, LEAST_BAND_BITS);
    if (set->rule->range == 1 || set->key_bits > MOST_KEY_BITS || counter->band_bits > MOST_BAND_BITS) return NDLIFE_OK;
    struct watch watch = {.context = set->context};
    size_t runs;
    TRY(count_runs(set, &watch, &runs));
    int64_t reach = corner_offset(set);
    counter->first_band = (key_number(set, 0) - reach) >> counter->band_bits;
    int64_t bands = ((key_number(set, set->count - 1) + reach) >> counter->band_bits) - counter->first_band + 1;
    double rows = (double)rule_rows(set->rule);
    double cost =
        (double)runs * rows * TRAPEZOID_COST + (double)bands * ((double)array_length(counter) + rows * SEARCH_COST);
    if (cost >= rival_cost) return NDLIFE_OK;
    TRY(list_runs(counter, set, &watch));
    counter->bands = (size_t)bands;
    return NDLIFE_OK;
}

size_t run_counter_bytes(const struct run_counter *counter, const struct key_set *set) {
    return array_length(counter) * (sizeof(int32_t) + set->key_bytes);
}

static size_t runs_before(const struct key_list *list, int64_t key) {
    const struct run *runs = list->keys;
    size_t before = 0;
    for (size_t left = list->count; left;) {
        size_t half = left / 2;
        bool is_before = runs[before + half].first < key;
        before += is_before ? half + 1 : 0;
        left = is_before ? left - half - 1 : half;
    }
    return before;
}

/* The margins keep a trapezoid within one row of keys, so it is in the band that it begins in. Returns the
 * number of trapezoids. */
static size_t add_row(const struct key_list *list, struct run band, struct run row, int32_t weight, int32_t *bends) {
    const struct run *runs = list->keys;
    int64_t near = row.first - band.first, far = row.end - band.first;
    size_t first = runs_before(list, -near), i = first;
    for (; i < list->count && runs[i].first + row.first < band.end; i++) {
        bends[runs[i].first + near] += weight;
        bends[runs[i].end + near] -= weight;
        bends[runs[i].first + far] -= weight;
        bends[runs[i].end + far] += weight;
    }
    return i - first;
}

ndlife_status run_counter_count(const struct run_counter *counter, const struct key_set *set,
                                const struct stencil *stencil, size_t band, struct key_list *array, struct watch *watch,
                                struct key_list *born) {
    size_t length = array_length(counter);
    TRY(key_list_reserve(array, set->context, length, sizeof(int32_t)));
    TRY(key_list_reserve(born, set->context, length, set->key_bytes));
    int64_t index = counter->first_band + (int64_t)band;
    struct run keys = {index << counter->band_bits, (index + 1) << counter->band_bits};
    int32_t *bends = array->keys;
    const struct run *rows = counter->rows.keys;
    for (size_t i = 0; i < counter->rows.count; i++)
        TRY(watch_tick(watch, 1 + add_row(&counter->runs, keys, rows[i], 2, bends)));
    add_row(&counter->runs, keys, (struct run){0, 1}, -1, bends); /* a cell adds only 1 to its own tally */

    int32_t slope = 0, tally = 0;
    for (size_t i = 0; i < length; i++) {
        slope += bends[i];
        tally += slope;
        bends[i] = 0;
        if (stencil->lives[tally])
            key_store(born->keys, born->count++, key_of((uint64_t)keys.first + i), set->key_bytes);
    }
    return NDLIFE_OK;
}

void run_counter_free(struct run_counter *counter, ndlife_context *context) {
    key_list_free(&counter->rows, context);
    key_list_free(&counter->runs, context);
}
