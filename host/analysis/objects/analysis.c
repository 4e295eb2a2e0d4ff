#include "analysis/objects/analysis.h"

#include <string.h>

/* Parts that do not repeat together count as separate if they stay so for this many generations. */
enum { LOOK_AHEAD = 4 };

ndlife_status analyser_init(struct analyser *analyser, ndlife_context *context, const struct rule *rule,
                            uint64_t max_period) {
    analyser->objects.context = context;
    TRY(stepper_init(&analyser->stepper, context, rule, max_period));
    return symmetries_init(&analyser->coder.symmetries, &analyser->stepper.space);
}

void analyser_free(struct analyser *analyser) {
    const struct space *space = &analyser->stepper.space;
    stepper_free(&analyser->stepper);
    splitter_free(&analyser->splitter, space->context);
    coder_free(&analyser->coder, space);
    memo_free(&analyser->memo, space->context);
    tally_free(&analyser->objects);
}

/* The analysis of one cluster. That of each part is another. */
struct job {
    struct analyser *analyser;
    struct space *space;
    const struct phase *phase;
    LIST(struct part) parts;
    index_list part_of_cell;
    uint32_t unsettled, unsettled_sets; /* the index of that part, and how many sets of cells it holds */
    index_list parents, next;           /* sets of cells */
    struct phase subset;
};

static ndlife_status set_whole(struct job *job, const struct motion *motion) {
    struct analyser *analyser = job->analyser;
    struct part part = {NO_INDEX, *motion};
    if (motion->period) {
        ndlife_object object;
        TRY(describe_object(&analyser->coder, &analyser->stepper, job->phase, motion, &object));
        TRY(tally_find(&analyser->objects, &object, &part.object));
    }
    memset(job->part_of_cell.items, 0, job->part_of_cell.count * sizeof(uint32_t));
    job->parts.count = 0;
    return APPEND(job->space->context, job->parts, part);
}

/* Adds a part of `subset`, and gives its index. Unsettled ones become one. */
static ndlife_status add_part(struct job *job, struct part part, uint32_t *index) {
    unsigned dims = job->space->dims;
    for (unsigned axis = 0; axis < dims; axis++) {
        part.motion.low[axis] += job->subset.frame.origin[axis] - job->phase->frame.origin[axis];
        part.motion.high[axis] += job->subset.frame.origin[axis] - job->phase->frame.origin[axis];
    }
    if (part.object == NO_INDEX && job->unsettled_sets++) {
        struct motion *all = &job->parts.items[ *index = job->unsettled].motion;
        for (unsigned axis = 0; axis < dims; axis++) {
            all->low[axis] = MIN(all->low[axis], part.motion.low[axis]);
            all->high[axis] = MAX(all->high[axis], part.motion.high[axis]);
        }
        return NDLIFE_OK;
    }
    *index = (uint32_t)job->parts.count;
    if (part.object == NO_INDEX) job->unsettled = *index;
    return APPEND(job->space->context, job->parts, part);
}

static ndlife_status add_set(struct job *job, uint32_t root, bool must_repeat) {
    const struct phase *phase = job->phase;
    const uint32_t *next = job->next.items;
    job->subset.cells.count = 0;
    job->subset.frame = phase->frame;
    for (uint32_t cell = root; cell != NO_INDEX; cell = next[cell])
        TRY(APPEND(job->space->context, job->subset.cells, phase->cells.items[cell]));
    TRY(phase_normalise(job->space, &job->subset));
    struct parts parts;
    TRY(analyse(job->analyser, &job->subset, must_repeat, &parts));

    // The new parts take successive indices, but for one that joins the unsettled part.
    uint32_t first = (uint32_t)job->parts.count, joined = NO_INDEX;
    for (uint32_t i = 0, index; i < parts.count; i++) {
        TRY(add_part(job, parts.items[i], &index));
        if (index < first) joined = i;
    }
    for (uint32_t cell = root; cell != NO_INDEX; cell = next[cell]) {
        uint32_t part =
            parts.of_cell[phase_index(job->space, &job->subset, phase->cells.items[cell], phase->frame.origin)];
        job->part_of_cell.items[cell] = part == joined ? job->unsettled : first + part - (part > joined);
    }
    return NDLIFE_OK;
}

/* Analyses each set of cells. That leaves no parts if there is only one. The set with the given root must repeat. */
static ndlife_status add_sets(struct job *job, uint32_t whole_root) {
    job->parts.count = job->unsettled_sets = 0;
    size_t sets = 0;
    for (size_t cell = 0; cell < job->parents.count; cell++) sets += job->parents.items[cell] == cell;
    if (sets == 1) return NDLIFE_OK;
    TRY(sets_link(job->space->context, &job->parents, &job->next));
    for (uint32_t cell = 0; cell < job->parents.count; cell++)
        if (job->parents.items[cell] == cell) TRY(add_set(job, cell, cell == whole_root));
    return NDLIFE_OK;
}

static ndlife_status split_for(struct job *job, uint32_t generations, const int32_t *shift) {
    TRY(split(&job->analyser->splitter, &job->analyser->stepper, job->phase, generations, shift, &job->parents));
    return add_sets(job, NO_INDEX);
}

/* The unsettled sets may be one object between them, such as a spaceship and its spark. */
static ndlife_status join_unsettled(struct job *job) {
    TRY(RESERVE(job->space->context, job->next, job->parts.count));
    uint32_t *first_cell = memset(job->next.items, 0xff, job->parts.count * sizeof(uint32_t));
    for (uint32_t cell = 0; cell < job->parents.count; cell++) {
        uint32_t *first = &first_cell[job->part_of_cell.items[cell]];
        job->parents.items[cell] = *first = MIN(*first, cell);
    }
    return add_sets(job, first_cell[job->unsettled]);
}

static bool repeats_within_look_ahead(const struct job *job) {
    for (size_t i = 0; i < job->parts.count; i++) {
        uint32_t period = job->parts.items[i].motion.period;
        if (!period || LOOK_AHEAD % period) return false;
    }
    return job->parts.count;
}

/* A short split comes first, since two spaceships would have to fly far apart to show that they never repeat. */
static ndlife_status find_parts(struct job *job, bool must_repeat) {
    TRY(RESIZE(job->space->context, job->part_of_cell, job->phase->cells.count));
    if (!must_repeat) TRY(split_for(job, LOOK_AHEAD, NULL));
    if (repeats_within_look_ahead(job)) return NDLIFE_OK;
    struct motion motion;
    TRY(find_period(&job->analyser->stepper, job->phase, must_repeat ? GROUP_GROWTH : CLUSTER_GROWTH, &motion));
    if (motion.period && (must_repeat || job->parts.count))
        TRY(split_for(job, motion.period, motion.shift));
    else if (job->parts.count > 1 && job->unsettled_sets > 1)
        TRY(join_unsettled(job));
    return job->parts.count ? NDLIFE_OK : set_whole(job, &motion);
}

ndlife_status analyse(struct analyser *analyser, const struct phase *phase, bool must_repeat, struct parts *parts) {
    struct memo_key key = {phase, must_repeat};
    if (memo_find(&analyser->memo, key, parts)) return NDLIFE_OK;
    struct job job = {.analyser = analyser, .space = &analyser->stepper.space, .phase = phase};
    ndlife_context *context = job.space->context;
    ndlife_status status = find_parts(&job, must_repeat);
    *parts = (struct parts){job.parts.count, job.parts.items, job.part_of_cell.items};
    if (!status) status = memo_add(&analyser->memo, context, key, parts);
    void *blocks[] = {job.parts.items, job.part_of_cell.items, job.parents.items, job.next.items,
                      job.subset.cells.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(context, blocks[i]);
    return status;
}
