#include "analysis/search/launcher.h"

#include "base/memory.h"
#include "kernel_sources.h"
#include "opencl/profile.h"

#include <stdio.h>
#include <string.h>

enum { SEARCH_GROUP = 64 };
enum { MOST_LAUNCH_BYTES = 256 << 20, MOST_TRIAL_WORK = 1 << 16 };

void launcher_release(struct launcher *launcher) {
    struct buffer *buffers[] = {&launcher->rule, &launcher->arenas, &launcher->scratch, &launcher->starts};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) buffer_release(launcher->device, buffers[i]);
    FREE_LIST(launcher->plan->context, launcher->staged);
    FREE_LIST(launcher->plan->context, launcher->staged_starts);
}

static ndlife_status reserve(struct device *device, struct buffer *buffer, size_t bytes) {
    if (buffer->memory && buffer->bytes >= bytes) return NDLIFE_OK;
    buffer_release(device, buffer);
    return buffer_create(device, MAX(bytes, MIN(bytes + bytes / 2, device->max_buffer_bytes)), buffer);
}

static ndlife_status set_up(struct launcher *launcher) {
    const struct arena_stencil *stencil = &launcher->plan->stencil;
    char prelude[32];
    snprintf(prelude, sizeof prelude, "#define ARENA_KIND %u\n", stencil->packed->kind);
    profile_enter(launcher->device, STAGE_SET_UP);
    TRY(program_build(launcher->device, prelude, search_source, SEARCH_GROUP, &launcher->program));
    TRY(buffer_create(launcher->device, stencil->packed_bytes, &launcher->rule));
    return buffer_write(launcher->device, launcher->rule, 0, stencil->packed_bytes, stencil->packed);
}

/* Runs the staged arenas, and leaves the results in their place. */
static ndlife_status launch(struct launcher *launcher, size_t scratch_words) {
    struct device *device = launcher->device;
    size_t bytes = launcher->staged.count * sizeof(uint64_t);
    size_t start_bytes = launcher->staged_starts.count * sizeof(uint64_t);
    TRY(reserve(device, &launcher->arenas, bytes));
    TRY(reserve(device, &launcher->scratch, scratch_words * sizeof(uint64_t)));
    TRY(reserve(device, &launcher->starts, start_bytes));
    profile_enter(device, STAGE_UPLOAD);
    TRY(buffer_write(device, launcher->arenas, 0, bytes, launcher->staged.items));
    TRY(buffer_write(device, launcher->starts, 0, start_bytes, launcher->staged_starts.items));
    profile_enter(device, STAGE_SOUP_STEP);
    TRY(LAUNCH(launcher->program, "advance", launcher->staged_starts.count / 2, ARG_BUFFER(launcher->arenas),
               ARG_BUFFER(launcher->scratch), ARG_BUFFER(launcher->starts), ARG_BUFFER(launcher->rule)));
    profile_enter(device, STAGE_DOWNLOAD);
    return buffer_read(device, launcher->arenas, 0, bytes, launcher->staged.items);
}

/* A driver that miscompiles the kernel must not go unnoticed, so the host repeats the first advance. */
static ndlife_status check_first(struct launcher *launcher, struct trial *trial, struct worker *worker) {
    const struct batch_plan *plan = launcher->plan;
    const word_list *memory = &trial->layout.memory;
    TRY(RESERVE(plan->context, worker->scratch, layout_scratch_words(&trial->layout, &plan->stencil)));
    plan->advance(memory->items, worker->scratch.items, plan->stencil.packed);
    launcher->is_checked = !memcmp(memory->items, launcher->staged.items, memory->count * sizeof(uint64_t));
    if (launcher->is_checked) return NDLIFE_OK;
    return FAIL(plan->context, NDLIFE_DEVICE_FAILURE,
                "%s gave a wrong answer for a soup; its driver may be at fault, and '-e cpu' avoids it",
                launcher->device->name);
}

/* One launch, of as many trials from `*first` on as fit a buffer. It moves `*first` past them. */
static ndlife_status advance_some(struct launcher *launcher, struct trial **first, struct trial *end, size_t work,
                                  struct worker *worker) {
    const struct batch_plan *plan = launcher->plan;
    word_list *staged = &launcher->staged, *starts = &launcher->staged_starts;
    size_t most_words = MIN(launcher->device->max_buffer_bytes, MOST_LAUNCH_BYTES) / sizeof(uint64_t), scratch = 0;
    staged->count = starts->count = 0;
    struct trial *last = *first;
    for (; last < end; last++) {
        if (!last->is_running) continue;
        size_t words = last->layout.memory.count, scratch_words = layout_scratch_words(&last->layout, &plan->stencil);
        if (starts->count && MAX(staged->count + words, scratch + scratch_words) > most_words) break;
        TRY(RESERVE(plan->context, *staged, staged->count + words));
        TRY(RESERVE(plan->context, *starts, starts->count + 2));
        trial_limit_work(last, plan, work);
        memcpy(staged->items + staged->count, last->layout.memory.items, words * sizeof(uint64_t));
        starts->items[starts->count++] = staged->count;
        starts->items[starts->count++] = scratch;
        staged->count += words;
        scratch += scratch_words;
    }
    if (starts->count) TRY(launch(launcher, scratch));
    const uint64_t *result = staged->items;
    for (; *first < last; ++*first) {
        if (!(*first)->is_running) continue;
        if (!launcher->is_checked) TRY(check_first(launcher, *first, worker));
        const word_list *memory = &(*first)->layout.memory;
        memcpy(memory->items, result, memory->count * sizeof *result);
        result += memory->count;
    }
    return context_check_cancel(plan->context);
}

ndlife_status launcher_advance(struct launcher *launcher, struct trial *trials, size_t count, struct worker *worker) {
    const struct device *device = launcher->device;
    if (!launcher->rule.memory) TRY(set_up(launcher));
    /* A unit of work moves a few cache lines, and takes a few rounds of a loop. */
    size_t work = MIN(device->pace_bytes / 128 / count, MOST_TRIAL_WORK);
    if (device->loop_limit) work = MIN(work, device->loop_limit / 128);
    for (struct trial *first = trials; first < trials + count;)
        TRY(advance_some(launcher, &first, trials + count, work, worker));
    return NDLIFE_OK;
}
