/* Runs cycles of wake, link and step. Many are queued at once. If tiles run out, the rest do nothing; the host then
 * frees or adds some, and resumes from the cycle that halted.
 *
 * A pass takes the cells from one stored generation to the next: one cycle of up to RIM generations in 2D, one cycle in
 * 3D, two in 4D, and one per axis from 5D. */
#include "engines/tile/store.h"
#include "util/clock.h"

/* A queue of the first length hides the cost of waiting for the device. It may grow to the second to make waits rarer,
 * but must not trip a GPU's watchdog. */
#define QUEUE_SECONDS 0.02
#define LONGEST_QUEUE_SECONDS 1.0

static unsigned cycles_per_pass(const struct tile_params *params) {
    return params->dims > 4 ? params->dims : params->dims == 4 ? 2 : 1;
}

/* Up to 3D a cycle compares with the state of two cycles ago, so both buffers must be recomputed before tiles sleep. */
void tile_wake_all(struct tile_store *store) {
    store->cycles_all_awake = store->params.dims > 3 ? 1 : 2;
}

static ndlife_status rebuild_awake_list(struct tile_store *store) {
    TRY(store->backend->zero_counters(store, LISTED, LISTED + 1));
    return tile_launch(store, ENLIST, store->params.capacity);
}

static void advance_params(struct tile_params *params, uint64_t cycles) {
    params->parity ^= cycles & 1;
    if (params->dims > 3) params->pass = (u32)((params->pass + cycles) % cycles_per_pass(params));
}

static ndlife_status queue_cycles(struct tile_store *store, unsigned cycles) {
    u32 awake = store->counters[LISTED + store->params.parity];
    for (unsigned cycle = 0; cycle < cycles; cycle++, advance_params(&store->params, 1)) {
        if (store->params.edges == HALO_EDGES) {
            TRY(tile_launch(store, WAKE_ACROSS, awake));
            TRY(tile_launch(store, ENTER_HALO, 0));
        }
        TRY(tile_launch(store, WAKE, awake));
        TRY(tile_launch(store, LINK, awake));
        TRY(tile_launch(store, STEP, awake));
    }
    return NDLIFE_OK;
}

/* The cycles queued before a failed launch still run, so the device is always asked how far it got. */
static ndlife_status run_cycles(struct tile_store *store, unsigned cycles, u32 *finished) {
    struct tile_params first = store->params;
    u32 before = store->counters[CYCLES];
    ndlife_status queued = queue_cycles(store, cycles);
    ndlife_status read = store->backend->read_counters(store);
    *finished = store->counters[CYCLES] - before;
    store->params = first;
    advance_params(&store->params, *finished);
    store->needs_rebuild = queued || store->counters[HALTED];
    return read ? read : queued;
}

static void adapt_queue(struct tile_store *store, u32 finished, double seconds) {
    unsigned least = DIVIDE_UP(store->generations_per_wait, store->pass_length) * cycles_per_pass(&store->params);
    if (finished && least * seconds > finished * LONGEST_QUEUE_SECONDS)
        least = (unsigned)(finished * LONGEST_QUEUE_SECONDS / seconds);
    unsigned wanted =
        store->counters[HALTED] || seconds > QUEUE_SECONDS ? store->cycles_to_queue / 2 : store->cycles_to_queue * 2;
    store->cycles_to_queue = MIN(MAX(MAX(wanted, least), 1), store->backend->most_queued);
}

/* Runs passes of the present length, counting those that finish. */
static ndlife_status run_passes(struct tile_store *store, uint64_t passes, uint64_t *done) {
    unsigned cycles_done = 0; // of the pass under way
    for (bool halted = false; *done < passes;) {
        TRY(context_check_cancel(store->context));
        if (store->cycles_all_awake) TRY(tile_launch(store, WAKE_ALL, store->params.capacity));
        if (store->cycles_all_awake || store->list_is_stale) {
            TRY(rebuild_awake_list(store));
            TRY(store->backend->read_counters(store));
            store->list_is_stale = false;
        }
        if (!store->counters[LISTED + store->params.parity]) { // all asleep: the two buffers alternate for ever
            store->params.parity ^= (passes - *done) & 1;
            *done = passes;
            break;
        }
        uint64_t left = MIN(passes - *done, UINT32_MAX) * cycles_per_pass(&store->params) - cycles_done;
        unsigned most = store->cycles_all_awake ? 1 : MIN(store->cycles_to_queue, store->backend->most_queued);
        double start = clock_seconds();
        u32 finished = 0;
        ndlife_status status = run_cycles(store, (unsigned)MIN(left, most), &finished);
        adapt_queue(store, finished, clock_seconds() - start);
        *done += (cycles_done + finished) / cycles_per_pass(&store->params);
        cycles_done = (cycles_done + finished) % cycles_per_pass(&store->params);
        TRY(status);
        if (finished && store->cycles_all_awake) store->cycles_all_awake--;
        bool same_cycle_again = halted && !finished;
        halted = store->counters[HALTED];
        if (halted) {
            TRY(tile_collect(store, store->counters[TAKEN] - store->counters[LINKED], same_cycle_again));
            TRY(rebuild_awake_list(store)); // the host keeps the list's old length, which only sizes launches
        }
    }
    return NDLIFE_OK;
}

ndlife_status tile_advance(struct tile_store *store, uint64_t generations, uint64_t *done) {
    for (*done = 0; *done < generations;) {
        unsigned length = (unsigned)MIN(generations - *done, store->longest_pass);
        if (length != store->pass_length) tile_wake_all(store);
        store->pass_length = length;
        store->params.pass = store->params.dims == 2 ? length : 0;
        store->cycles_to_queue = MAX(store->cycles_to_queue, 1);
        uint64_t passes = 0;
        ndlife_status status = run_passes(store, (generations - *done) / length, &passes);
        *done += passes * length;
        if (status) tile_wake_all(store); // the cells are intact, but the lists and partial sums may not be
        TRY(status);
    }
    return NDLIFE_OK;
}
