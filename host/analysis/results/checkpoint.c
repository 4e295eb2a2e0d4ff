/* A search that saves itself as it runs. The file is an ordinary saved search. */
#include "analysis/results/search.h"
#include "analysis/results/write.h"
#include "base/machine.h"
#include "base/memory.h"
#include "io/checkpoint_path.h"
#include "util/clock.h"

struct checkpoint {
    ndlife_search *search;
    struct destination destination;
    struct temporary lock;
    double interval, due;
};

/* The soups are worth more than the memory cap, or a prompt end. */
static ndlife_status save(struct checkpoint *checkpoint) {
    ndlife_context *context = checkpoint->search->context;
    ndlife_cancel_fn *cancelled = context->cancelled;
    size_t cap = context->memory_cap, there = context->memory_used + machine_free_memory();
    context->cancelled = NULL;
    context->memory_cap = MAX(cap, there);
    ndlife_status status = search_write_file(checkpoint->search, &checkpoint->destination);
    context->cancelled = cancelled;
    context->memory_cap = cap;
    checkpoint->due = clock_seconds() + checkpoint->interval;
    return status;
}

static void save_if_due(void *user) {
    struct checkpoint *checkpoint = user;
    ndlife_context *context = checkpoint->search->context;
    if (clock_seconds() >= checkpoint->due && save(checkpoint))
        context_warn(context, "no checkpoint after %" PRIu64 " soups: %s", checkpoint->search->result.soups,
                     context->message);
}

static ndlife_status take_saved(ndlife_search *search, const ndlife_search *saved, struct seed_range range) {
    const struct seed_set *seeds = &saved->seeds;
    struct seed_range held = range;
    if (seeds->count) held = (struct seed_range){seeds->ranges[0].first, seeds->ranges[seeds->count - 1].last};
    if ((held.first >= range.first && held.last <= range.last) || seed_set_includes(&search->seeds, seeds))
        return search_catch_up(search, saved);
    return FAIL(search->context, NDLIFE_BAD_INPUT,
                "its seeds run from %" PRIu64 " to %" PRIu64 ", beyond the %" PRIu64 ":%" PRIu64 " asked for",
                held.first, held.last, range.first, range.last);
}

static ndlife_status resume_from(ndlife_search *search, const char *path, struct seed_range range) {
    ndlife_search *saved;
    TRY(ndlife_search_load(search->context, path, &saved));
    ndlife_status status = take_saved(search, saved, range);
    ndlife_search_free(saved);
    return status ? FAIL(search->context, status, "%s: cannot resume, since %s", path, search->context->message)
                  : NDLIFE_OK;
}

static ndlife_status run(struct checkpoint *checkpoint, struct seed_range range) {
    ndlife_search *search = checkpoint->search;
    search->on_progress = save_if_due;
    search->on_progress_user = checkpoint;
    checkpoint->due = clock_seconds() + checkpoint->interval;
    ndlife_status status = ndlife_search_run(search, range.first, range.last);
    search->on_progress = NULL;
    /* A refusal must leave no file, or the corrected command would be refused too. */
    if (status && status != NDLIFE_CANCELLED && !search->result.soups) return status;
    TRY(save(checkpoint));
    return status;
}

ndlife_status ndlife_search_run_saving(ndlife_search *search, uint64_t first, uint64_t last, const char *path,
                                       bool resume, double seconds) {
    if (!(seconds >= 0))
        return FAIL(search->context, NDLIFE_BAD_INPUT, "the seconds between checkpoints must be 0 or more, not %g",
                    seconds);
    struct checkpoint *checkpoint = memory_new(search->context, 1, sizeof *checkpoint);
    if (!checkpoint) return NDLIFE_OUT_OF_MEMORY;
    checkpoint->search = search;
    checkpoint->interval = seconds;
    struct seed_range range = {first, last};
    bool exists = false;
    ndlife_status status =
        checkpoint_path_open(&checkpoint->destination, &checkpoint->lock, search->context, path, resume, &exists);
    if (!status && exists) status = resume_from(search, path, range);
    if (!status) status = run(checkpoint, range);
    destination_close(&checkpoint->destination);
    temporary_remove(&checkpoint->lock);
    memory_free(search->context, checkpoint);
    return status;
}
