#include "engines/cpu_hash/interval_counter.h"

#include "engines/keys/key.h"
#include "engines/keys/key_layout.h"
#include "engines/keys/key_sort.h"

#define NOWHERE UINT64_MAX

/* A live cell that is in range of the values fixed so far. */
struct member {
    uint64_t value; /* on the next axis to be fixed */
    size_t cell;
    int64_t radius;  /* what the fixed axes leave of the neighbourhood's */
    bool is_aligned; /* it has the fixed values itself */
};

/* Sorts as a key of two words, by value. */
struct window_entry {
    uint64_t member, value; /* the value is on the axis below */
};

/* The state of the walk along one axis. */
struct level {
    struct key_list members; /* ascending by value */
    uint64_t reach;          /* the largest radius that any of them has left */
    struct key_list window;  /* those within that of the present value, ascending on the axis below */
};

struct counting {
    const struct key_set *set;
    struct watch *watch;
    struct key_list *born;
    uint64_t least_birth;
    struct level levels[ENGINE_MAX_DIMS];
    struct key_list scratch; /* of words */
};

uint64_t live_value(const struct key_set *set, size_t index, unsigned axis) {
    const struct axis_layout *field = &set->layout->axes[axis];
    size_t bytes = set->key_bytes;
    if (bytes == 4) return key_field(key_load(set->keys, index, 4), field->shift, field->bits, 4);
    if (bytes == 8) return key_field(key_load(set->keys, index, 8), field->shift, field->bits, 8);
    return key_field(key_load(set->keys, index, bytes), field->shift, field->bits, bytes);
}

/* The value of the first aligned member from `at` on. `index` carries the search from one call to the next. */
static uint64_t next_aligned(const struct level *level, size_t *index, uint64_t at) {
    const struct member *members = level->members.keys;
    for (; *index < level->members.count; ++*index)
        if (members[*index].is_aligned && members[*index].value >= at) return members[*index].value;
    return NOWHERE;
}

static ndlife_status emit(struct counting *counting, const struct key *row, uint64_t from, uint64_t to) {
    size_t bytes = counting->set->key_bytes;
    struct key_list *born = counting->born;
    TRY(key_list_reserve(born, counting->set->context, to - from, bytes));
    for (uint64_t x = from; x < to; x++) key_store(born->keys, born->count++, key_with_field(*row, 0, x, bytes), bytes);
    return watch_tick(counting->watch, to - from);
}

/* Leaves in the scratch where the members' intervals start, and then where they end, each sorted and closed by
 * NOWHERE. */
static ndlife_status list_intervals(struct counting *counting) {
    const struct rule *rule = counting->set->rule;
    const struct member *members = counting->levels[0].members.keys;
    size_t count = counting->levels[0].members.count;
    TRY(key_list_reserve(&counting->scratch, counting->set->context, 3 * (count + 1), sizeof(uint64_t)));
    uint64_t *starts = counting->scratch.keys, *ends = starts + count + 1, *spare = ends + count + 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t step = (uint64_t)rule_longest_step(rule, members[i].radius);
        starts[i] = members[i].value - step;
        ends[i] = members[i].value + step + 1;
    }
    starts[count] = ends[count] = NOWHERE;
    if (rule->neighbourhood == MOORE) return NDLIFE_OK; /* all are equally long */
    TRY(keys_sort(counting->watch, starts, spare, count, sizeof *starts));
    return keys_sort(counting->watch, ends, spare, count, sizeof *ends);
}

static ndlife_status sum_row(struct counting *counting, const struct key *row, uint64_t at, uint64_t to) {
    const struct rule *rule = counting->set->rule;
    const struct level *level = &counting->levels[0];
    TRY(list_intervals(counting));
    const uint64_t *starts = counting->scratch.keys, *ends = starts + level->members.count + 1;
    for (size_t started = 0, ended = 0, aligned = 0; at < to;) {
        TRY(watch_tick(counting->watch, 1));
        while (starts[started] <= at) started++;
        while (ends[ended] <= at) ended++;
        uint64_t count = started - ended, live = next_aligned(level, &aligned, at);
        uint64_t next = live == at ? at + 1 : MIN(MIN(starts[started], ends[ended]), MIN(live, to));
        bool lives = live == at ? count_set_holds(&rule->survival, count - 1)
                                : count >= counting->least_birth && count_set_holds(&rule->birth, count);
        if (lives) TRY(emit(counting, row, at, next));
        at = next;
    }
    return NDLIFE_OK;
}

/* Drops the members before `first` from the window, and takes in those from `arrived` up to `end`. */
static ndlife_status slide_window(struct counting *counting, unsigned axis, size_t first, size_t arrived, size_t end) {
    ndlife_context *context = counting->set->context;
    struct key_list *window = &counting->levels[axis].window;
    const struct member *members = counting->levels[axis].members.keys;
    struct window_entry *entries = window->keys;
    size_t kept = 0, count = end - arrived;
    for (size_t i = 0; i < window->count; i++)
        if (entries[i].member >= first) entries[kept++] = entries[i];
    window->count = kept;
    if (!count) return NDLIFE_OK;
    TRY(key_list_reserve(window, context, count, sizeof *entries));
    TRY(key_list_reserve(&counting->scratch, context, 4 * count, sizeof(uint64_t)));
    struct window_entry *arrivals = counting->scratch.keys;
    for (size_t i = arrived; i < end; i++)
        arrivals[i - arrived] = (struct window_entry){i, live_value(counting->set, members[i].cell, axis - 1)};
    TRY(keys_sort(counting->watch, arrivals, arrivals + count, count, sizeof *arrivals));
    return keys_merge(counting->watch, window->keys, &window->count, arrivals, count, sizeof *arrivals);
}

/* Whether enough of the window's cells for a birth lie close together on the axis below. */
static bool may_give_birth(const struct level *level, uint64_t least_birth) {
    const struct window_entry *entries = level->window.keys;
    for (uint64_t last = least_birth - 1; last < level->window.count; last++)
        if (entries[last].value - entries[last + 1 - least_birth].value <= 2 * level->reach) return true;
    return false;
}

/* Fixes the axis at a value, which gives the members of the level below. */
static ndlife_status fix_axis(struct counting *counting, unsigned axis, uint64_t at) {
    const struct rule *rule = counting->set->rule;
    const struct level *level = &counting->levels[axis];
    struct level *below = &counting->levels[axis - 1];
    below->members.count = 0;
    TRY(key_list_reserve(&below->members, counting->set->context, level->window.count, sizeof(struct member)));
    const struct window_entry *entries = level->window.keys;
    const struct member *members = level->members.keys;
    struct member *kept = below->members.keys;
    int64_t widest = 0;
    for (size_t i = 0; i < level->window.count; i++) {
        const struct member *member = &members[entries[i].member];
        int64_t step = (int64_t)(at - member->value), radius = rule_radius_after(rule, member->radius, step);
        if (radius < 0) continue;
        *kept++ = (struct member){entries[i].value, member->cell, radius, member->is_aligned && !step};
        widest = MAX(widest, radius);
    }
    below->members.count = (size_t)(kept - (struct member *)below->members.keys);
    below->reach = (uint64_t)rule_longest_step(rule, widest);
    return NDLIFE_OK;
}

/* `fixed` holds the values of the axes above. The layout's margins keep every step within its field. */
static ndlife_status sum_axis(struct counting *counting, unsigned axis, const struct key *fixed, uint64_t at,
                              uint64_t to) {
    if (!axis) return sum_row(counting, fixed, at, to);
    const struct key_set *set = counting->set;
    struct level *level = &counting->levels[axis];
    const struct member *members = level->members.keys;
    size_t count = level->members.count;
    bool has_births = false;
    level->window.count = 0;
    for (size_t first = 0, end = 0, aligned = 0; at < to;) {
        while (first < count && members[first].value + level->reach < at) first++;
        size_t arrived = MAX(first, end);
        for (end = arrived; end < count && members[end].value <= at + level->reach;) end++;
        TRY(watch_tick(counting->watch, 1 + end - first));
        if (arrived < end || end - first != level->window.count) {
            TRY(slide_window(counting, axis, first, arrived, end));
            has_births = may_give_birth(level, counting->least_birth);
        }
        uint64_t live = next_aligned(level, &aligned, at);
        if (!has_births && live != at) {
            at = MIN(live, end < count ? members[end].value - level->reach : NOWHERE);
            continue;
        }
        struct key key = key_with_field(*fixed, set->layout->axes[axis].shift, at, set->key_bytes);
        TRY(fix_axis(counting, axis, at++));
        TRY(sum_axis(counting, axis - 1, &key, 0, NOWHERE));
    }
    return NDLIFE_OK;
}

static size_t cells_below(const struct key_set *set, uint64_t last_value) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (live_value(set, middle, set->rule->dims - 1) < last_value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ndlife_status sum_last_axis(struct counting *counting, uint64_t from, uint64_t to) {
    const struct key_set *set = counting->set;
    unsigned axis = set->rule->dims - 1;
    struct level *level = &counting->levels[axis];
    level->reach = set->rule->range;
    size_t first = cells_below(set, from - MIN(from, level->reach));
    size_t end = to == NOWHERE ? set->count : cells_below(set, to + level->reach);
    TRY(key_list_reserve(&level->members, set->context, end - first, sizeof(struct member)));
    struct member *members = level->members.keys;
    for (size_t i = first; i < end; i++) {
        TRY(watch_tick(counting->watch, 1));
        members[level->members.count++] =
            (struct member){live_value(set, i, axis), i, rule_full_radius(set->rule), true};
    }
    return sum_axis(counting, axis, &(struct key){{0}}, from, to);
}

ndlife_status interval_counter_count(const struct key_set *set, uint64_t from, uint64_t to, struct watch *watch,
                                     struct key_list *born) {
    const struct count_set *birth = &set->rule->birth;
    struct counting counting = {
        .set = set, .watch = watch, .born = born, .least_birth = birth->length ? birth->intervals[0].low : UINT64_MAX};
    ndlife_status status = from < to ? sum_last_axis(&counting, from, to) : NDLIFE_OK;
    for (unsigned axis = 0; axis < set->rule->dims; axis++) {
        key_list_free(&counting.levels[axis].members, set->context);
        key_list_free(&counting.levels[axis].window, set->context);
    }
    key_list_free(&counting.scratch, set->context);
    return status;
}
