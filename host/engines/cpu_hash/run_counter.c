#include "engines/cpu_hash/run_counter.h"

#include "base/memory.h"
#include "engines/keys/key.h"
#include "engines/keys/key_layout.h"

enum {
    LEAST_BAND_BITS = 15,
    MOST_BAND_BITS = 20,
    MOST_KEY_BITS = 62, /* so that keys and offsets add as signed numbers */
    OVERHANG = 16, /* a trapezoid's last bend can lie 2 past its band; this also keeps threads a cache line apart */
};

/* Rough costs, in keys of a band that are swept. */
enum { TRAPEZOID_COST = 3, SEARCH_COST = 20, UPDATE_COST = 3 };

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
    ndlife_status status;
};

static void add_offset(void *user, const int64_t *offset) {
    struct row_finder *finder = user;
    const struct key_layout *layout = finder->set->layout;
    int64_t key = 0;
    for (unsigned axis = 0; axis < layout->dims; axis++) key += offset[axis] * (INT64_C(1) << layout->axes[axis].shift);
    if (!finder->status) finder->status = extend(finder->rows, finder->set->context, key);
}

static int64_t key_number(const struct key_set *set, size_t index) {
    return set->key_bytes == sizeof(uint32_t) ? ((const uint32_t *)set->keys)[index]
                                              : ((const int64_t *)set->keys)[index];
}

static size_t count_runs(const struct key_set *set) {
    size_t runs = 1;
    for (size_t i = 1; i < set->count; i++) runs += key_number(set, i) != key_number(set, i - 1) + 1;
    return runs;
}

static size_t array_length(const struct run_counter *counter) {
    return ((size_t)1 << counter->band_bits) + OVERHANG;
}

static ndlife_status take_on(struct run_counter *counter, const struct key_set *set) {
    ndlife_context *context = set->context;
    if (!counter->bends)
        counter->bends = memory_new(context, context->threads * array_length(counter), sizeof(int32_t));
    if (!counter->bends) return NDLIFE_OUT_OF_MEMORY;
    counter->runs.count = 0;
    for (size_t i = 0; i < set->count; i++) TRY(extend(&counter->runs, context, key_number(set, i)));
    return NDLIFE_OK;
}

ndlife_status run_counter_plan(struct run_counter *counter, const struct key_set *set, const struct stencil *stencil) {
    counter->bands = 0;
    counter->band_bits = MAX(set->layout->axes[0].bits, LEAST_BAND_BITS);
    if (set->rule->range == 1 || set->key_bits > MOST_KEY_BITS || counter->band_bits > MOST_BAND_BITS) return NDLIFE_OK;
    struct row_finder finder = {&counter->rows, set, NDLIFE_OK};
    if (!counter->rows.count) rule_visit_offsets(set->rule, add_offset, &finder);
    TRY(finder.status);

    int64_t reach = -((const struct run *)counter->rows.keys)->first;
    counter->first_band = (key_number(set, 0) - reach) >> counter->band_bits;
    int64_t bands = ((key_number(set, set->count - 1) + reach) >> counter->band_bits) - counter->first_band + 1;
    double rows = (double)counter->rows.count;
    double cost = (double)count_runs(set) * rows * TRAPEZOID_COST +
                  (double)bands * ((double)array_length(counter) + rows * SEARCH_COST);
    if (cost >= (double)set->count * (double)stencil->rough_strips * UPDATE_COST) return NDLIFE_OK;
    TRY(take_on(counter, set));
    counter->bands = (size_t)bands;
    return NDLIFE_OK;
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

/* The margins keep a trapezoid within one row of keys, so it is in the band that it begins in. */
static void add_row(const struct key_list *list, struct run band, struct run row, int32_t weight, int32_t *bends) {
    const struct run *runs = list->keys;
    int64_t near = row.first - band.first, far = row.end - band.first;
    for (size_t i = runs_before(list, -near); i < list->count && runs[i].first + row.first < band.end; i++) {
        bends[runs[i].first + near] += weight;
        bends[runs[i].end + near] -= weight;
        bends[runs[i].first + far] -= weight;
        bends[runs[i].end + far] += weight;
    }
}

ndlife_status run_counter_count(const struct run_counter *counter, const struct key_set *set,
                                const struct stencil *stencil, size_t band, unsigned worker, struct key_list *born) {
    size_t length = array_length(counter);
    TRY(key_list_reserve(born, set->context, length, set->key_bytes));
    int64_t index = counter->first_band + (int64_t)band;
    struct run keys = {index << counter->band_bits, (index + 1) << counter->band_bits};
    int32_t *bends = counter->bends + worker * length;
    const struct run *rows = counter->rows.keys;
    for (size_t i = 0; i < counter->rows.count; i++) add_row(&counter->runs, keys, rows[i], 2, bends);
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
    memory_free(context, counter->bends);
}
