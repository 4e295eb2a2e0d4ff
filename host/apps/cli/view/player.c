#include "apps/cli/view/player.h"

#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/signals.h"
#include "util/clock.h"

#include <math.h>
#include <stdlib.h>

#define BATCH_SECONDS 0.05
/* A batch of several generations that takes this long is cut short, as when a pattern has exploded. */
#define LONGEST_BATCH_SECONDS 1.0
/* The engine is chosen as if it were to play for this long. */
#define HORIZON_SECONDS 60
/* A quick advance is cut into about so many batches, for the plot. */
#define LEAST_SAMPLES 128

static void give_notice(void *user, const char *message) {
    struct player *player = user;
    player->notice = (struct label){""};
    label_add(&player->notice, "%s", message);
    player->notices++;
    print_warning(NULL, message);
}

static bool is_cancelled(void *user) {
    const struct player *player = user;
    return signal_caught() || (player->deadline > 0 && clock_seconds() > player->deadline) ||
           (player->request && player->request->is_abandoned(player->request));
}

void player_open(struct player *player, ndlife_context *context, double speed) {
    player->context = context;
    player->speed = speed;
    player->history.measures = 1U << POPULATION;
    ndlife_set_warning(context, give_notice, player);
    ndlife_set_cancel(context, is_cancelled, player);
}

void player_close(struct player *player) {
    ndlife_world_free(player->world);
    ndlife_world_free(player->start);
    ndlife_set_warning(player->context, NULL, NULL);
    ndlife_set_cancel(player->context, NULL, NULL);
}

/* ---- Changing the world ---- */

/* The sample of a generation that is edited is replaced. */
static ndlife_status note_change(struct player *player) {
    struct population_plot *history = &player->history;
    struct sample sample = {.generation = ndlife_world_generation(player->world)};
    const char *population;
    player->changes++;
    TRY(ndlife_world_population_text(player->world, &population));
    sample.values[POPULATION] = strtod(population, NULL);
    while (history->count && history->samples[history->count - 1].generation >= sample.generation) history->count--;
    population_plot_add(history, sample);
    return NDLIFE_OK;
}

/* An engine is chosen first, since that is when a soup is made, or a named engine refuses. */
static ndlife_status replace_world(struct player *player, ndlife_world *world) {
    ndlife_status status = ndlife_world_prepare(world, 1);
    ndlife_world_free(status ? world : player->world);
    TRY(status);
    player->world = world;
    player->batch = 1;
    return NDLIFE_OK;
}

static void drop_start(struct player *player) {
    ndlife_world_free(player->start);
    player->start = NULL;
}

static ndlife_status begin_run(struct player *player) {
    player_pause(player);
    player->has_stepped = false;
    player->history.count = 0;
    return note_change(player);
}

ndlife_status player_load(struct player *player, ndlife_world *world) {
    TRY(replace_world(player, world));
    drop_start(player);
    player->worlds++;
    return begin_run(player);
}

struct state_filter {
    ndlife_world *world;
    unsigned states;
};

static ndlife_status add_if_kept(void *user, unsigned state, const int64_t *strips, size_t count) {
    const struct state_filter *filter = user;
    return state < filter->states ? ndlife_world_add_state_strips(filter->world, state, strips, count) : NDLIFE_OK;
}

static ndlife_status copy_under_rule(const struct player *player, const char *rule, ndlife_world **copy) {
    ndlife_world *world = player->world;
    unsigned dims = ndlife_world_dims(world);
    struct state_filter filter;
    TRY(ndlife_world_new(player->context, dims, rule, &filter.world));
    filter.states = ndlife_world_states(filter.world);
    ndlife_world_free(filter.world);
    if (filter.states >= ndlife_world_states(world)) return ndlife_world_with_rule(player->context, world, rule, copy);

    /* Under the old rule, so that the cells meet a new grid as a whole. */
    TRY(ndlife_world_new(player->context, dims, ndlife_world_rule(world), &filter.world));
    ndlife_world_set_generation(filter.world, ndlife_world_generation(world));
    ndlife_status status = ndlife_world_visit_state_strips(world, NULL, NULL, add_if_kept, &filter);
    if (!status) status = ndlife_world_with_rule(player->context, filter.world, rule, copy);
    ndlife_world_free(filter.world);
    return status;
}

ndlife_status player_set_rule(struct player *player, const char *rule) {
    ndlife_world *world;
    TRY(ndlife_rule_check(player->context, rule, ndlife_world_dims(player->world)));
    TRY(copy_under_rule(player, rule, &world));
    TRY(replace_world(player, world));
    return note_change(player);
}

ndlife_status player_set_cell(struct player *player, const int64_t *cell, bool is_alive) {
    TRY(is_alive ? ndlife_world_add(player->world, cell, 1) : ndlife_world_clear(player->world, cell, cell));
    return note_change(player);
}

ndlife_status player_rewind(struct player *player) {
    player_pause(player);
    if (!player->start) return NDLIFE_OK;
    ndlife_world *last = player->world;
    player->world = player->start;
    player->start = NULL;
    player->batch = 1;
    const char *rule = ndlife_world_rule(last);
    if (strcmp(rule, ndlife_world_rule(player->world)) != 0 && player_set_rule(player, rule)) {
        struct label notice = {""};
        label_add(&notice, "the start keeps its own rule: %s", ndlife_message(player->context));
        give_notice(player, notice.text);
    }
    ndlife_world_free(last);
    return begin_run(player);
}

/* ---- Stepping ---- */

void player_play(struct player *player) {
    player->is_playing = true;
    player->due = clock_seconds();
}

void player_pause(struct player *player) {
    player->is_playing = false;
    player->until = ndlife_world_generation(player->world);
}

void player_step(struct player *player, uint64_t generations) {
    if (player->is_playing) player_pause(player);
    player->until += MIN(generations, UINT64_MAX - player->until);
}

double player_idle_time(const struct player *player) {
    if (player->is_playing) return fmax(player->due - clock_seconds(), 0);
    return player->until > ndlife_world_generation(player->world) ? 0 : INFINITY;
}

static ndlife_status step_batch(struct player *player) {
    ndlife_world *world = player->world;
    uint64_t first = ndlife_world_generation(world);
    double late = fmax(clock_seconds() - player->due, 0);
    uint64_t wanted = player->is_playing ? 1 + (uint64_t)(late * player->speed) : player->until - first;
    uint64_t planned = player->is_playing ? UINT64_MAX : player->until - player->history.samples[0].generation;
    while (player->batch > MAX(planned / LEAST_SAMPLES, 1)) player->batch /= 2;
    uint64_t generations = MIN(wanted, player->batch);
    TRY(ndlife_world_prepare(world, player->is_playing ? 1 + (uint64_t)(HORIZON_SECONDS * player->speed) : wanted));

    double start = clock_seconds();
    player->deadline = generations > 1 ? start + LONGEST_BATCH_SECONDS : 0;
    ndlife_status status = ndlife_world_step(world, generations);
    player->deadline = 0;
    double end = clock_seconds();

    if (end - start > 2 * BATCH_SECONDS)
        player->batch = MAX(generations / 2, 1);
    else if (end - start < BATCH_SECONDS && generations == player->batch && generations <= UINT64_MAX / 2)
        player->batch *= 2;
    /* A world that falls behind does not rush to catch up later. */
    double done = (double)(ndlife_world_generation(world) - first);
    player->due = fmax(player->due + done / player->speed, end - 2 * BATCH_SECONDS);
    return status == NDLIFE_CANCELLED ? NDLIFE_OK : status;
}

static ndlife_status keep_start(struct player *player) {
    if (player->has_stepped) return NDLIFE_OK;
    player->has_stepped = true;
    return ndlife_world_copy(player->world, &player->start);
}

void player_advance(struct player *player) {
    bool can_drop_start = player->start || !player->has_stepped;
    ndlife_status status = keep_start(player);
    if (!status) status = step_batch(player);
    if (signal_caught()) return;
    if (status == NDLIFE_OUT_OF_MEMORY && can_drop_start) {
        drop_start(player);
        give_notice(player, "memory is short, so the start is no longer kept");
    } else if (status) {
        player_pause(player);
        give_notice(player, ndlife_message(player->context));
    }
    bool is_extinct =
        !note_change(player) && player->history.samples[player->history.count - 1].values[POPULATION] == 0;
    if (is_extinct && player->is_playing) player_pause(player);
}
