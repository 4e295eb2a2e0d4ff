#include "analysis/objects/code.h"

#include "analysis/objects/names.h"
#include "formats/text/apgcode.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void coder_free(struct coder *coder, const struct space *space) {
    symmetries_free(&coder->symmetries, space);
    memory_free(space->context, coder->start.cells.items);
    memory_free(space->context, coder->trial.items);
    memory_free(space->context, coder->best.items);
    memory_free(space->context, coder->columns.items);
}

struct encoder {
    struct coder *coder;
    const struct space *space;
    const int32_t *shift;
    ndlife_object *object;
    /* In the plane that is being written: the band and layer that the text has reached, and the band's width so far. */
    int32_t at[OBJECT_MAX_DIMS];
    size_t width;
};

static ndlife_status put(struct encoder *encoder, char letter) {
    return APPEND(encoder->space->context, encoder->coder->trial, letter);
}

static ndlife_status put_gap(struct encoder *encoder, size_t gap) {
    for (size_t run; (run = MIN(gap, APGCODE_LONGEST_GAP)); gap -= run) {
        TRY(put(encoder, "0wxy"[MIN(run, 4) - 1]));
        if (run >= 4) TRY(put(encoder, APGCODE_DIGITS[run - 4]));
    }
    return NDLIFE_OK;
}

static ndlife_status put_band(struct encoder *encoder) {
    char *columns = encoder->coder->columns.items;
    for (size_t x = 0, written = 0; x < encoder->width; x++) {
        if (!columns[x]) continue;
        TRY(put_gap(encoder, x - written));
        TRY(put(encoder, APGCODE_DIGITS[(size_t)columns[x]]));
        columns[x] = 0;
        written = x + 1;
    }
    encoder->width = 0;
    return NDLIFE_OK;
}

/* Ends bands and layers until the text has reached the cell's. */
static ndlife_status advance_to(struct encoder *encoder, uint64_t cell) {
    for (unsigned axis = encoder->space->dims - 1; axis; axis--) {
        int32_t target = cell_coordinate(encoder->space, cell, axis) / (axis == 1 ? APGCODE_BAND_ROWS : 1);
        for (; encoder->at[axis] < target; encoder->at[axis]++) {
            TRY(put_band(encoder));
            TRY(put(encoder, APGCODE_SEPARATORS[axis - 1]));
            memset(encoder->at, 0, axis * sizeof *encoder->at);
        }
    }
    return NDLIFE_OK;
}

static unsigned value_of(const struct space *space, uint64_t cell) {
    return apgcode_value(cell & STATE_MASK, rule_states(space->rule));
}

static ndlife_status put_plane(struct encoder *encoder, const struct phase *phase, unsigned plane) {
    const struct space *space = encoder->space;
    size_t length = encoder->coder->trial.count;
    memset(encoder->at, 0, sizeof encoder->at);
    for (size_t i = 0; i < phase->cells.count; i++) {
        uint64_t cell = phase->cells.items[i];
        if (!(value_of(space, cell) >> plane & 1)) continue;
        TRY(advance_to(encoder, cell));
        size_t x = (size_t)cell_coordinate(space, cell, 0);
        char *column = &encoder->coder->columns.items[x];
        *column = (char)(*column | 1 << cell_coordinate(space, cell, 1) % APGCODE_BAND_ROWS);
        encoder->width = MAX(encoder->width, x + 1);
    }
    TRY(put_band(encoder));
    return encoder->coder->trial.count == length ? put(encoder, '0') : NDLIFE_OK;
}

static ndlife_status try_image(void *user, const struct phase *image, const struct matrix *matrix) {
    struct encoder *encoder = user;
    const struct space *space = encoder->space;
    text_list *trial = &encoder->coder->trial, *best = &encoder->coder->best;
    TRY(RESERVE(space->context, encoder->coder->columns, (size_t)image->size[0]));
    memset(encoder->coder->columns.items, 0, (size_t)image->size[0]);
    trial->count = 0;
    unsigned planes = 0;
    for (size_t i = 0; i < image->cells.count; i++) planes |= value_of(space, image->cells.items[i]);
    for (unsigned plane = 0; planes >> plane; plane++) {
        TRY(put(encoder, '_'));
        TRY(put_plane(encoder, image, plane));
    }
    // The last axis's separator shows the dimension.
    if (space->dims > 2 && image->size[space->dims - 1] == 1) TRY(put(encoder, APGCODE_SEPARATORS[space->dims - 2]));

    if (best->count && (trial->count != best->count ? trial->count > best->count
                                                    : memcmp(trial->items, best->items, best->count) >= 0))
        return NDLIFE_OK;
    text_list spare = *best;
    *best = *trial;
    *trial = spare;
    for (unsigned axis = 0; axis < space->dims; axis++)
        encoder->object->shift[axis] = matrix_row_times(matrix, space->dims, axis, encoder->shift);
    return NDLIFE_OK;
}

/* Finds the layer of a torus that ends the widest gap between all the phases, counted from the first one's corner. */
static ndlife_status find_common_cut(struct coder *coder, struct stepper *stepper, const struct phase *phase,
                                     uint32_t period, unsigned axis, int32_t *cut) {
    const struct space *space = &stepper->space;
    const struct phase *now = &stepper->current;
    int32_t side = space->sides[axis];
    TRY(RESERVE(space->context, coder->columns, (size_t)side));
    char *is_used = memset(coder->columns.items, 0, (size_t)side);
    TRY(phase_copy(space, phase, &stepper->current));
    for (uint32_t generation = 0; generation < period; generation++) {
        int32_t start = now->frame.origin[axis] - phase->frame.origin[axis];
        for (size_t i = 0; i < now->cells.count; i++)
            is_used[modulo(start + cell_coordinate(space, now->cells.items[i], axis), side)] = true;
        TRY(stepper_step(stepper));
    }
    // Layer 0 is used, so no gap goes past the end.
    for (int32_t layer = 1, gap = 0, widest = 0; layer <= side; layer++) {
        if (is_used[layer % side] && gap && gap >= widest) {
            widest = gap;
            *cut = layer % side;
        }
        gap = is_used[layer % side] ? 0 : gap + 1;
    }
    return NDLIFE_OK;
}

/* An object that has the same period without the grid gets the code that it has there. Leaves the phase to start from
 * in the coder. */
static ndlife_status lift_from_grid(struct coder *coder, struct stepper *stepper, const struct phase *phase,
                                    struct motion *motion, bool *needs_grid) {
    struct space *space = &stepper->space;
    struct phase *start = &coder->start;
    TRY(phase_copy(space, phase, start));
    *needs_grid = false;
    if (!rule_is_bounded(space->rule)) return NDLIFE_OK;
    int32_t move[OBJECT_MAX_DIMS] = {0};
    for (unsigned axis = 0; axis < space->dims; axis++) {
        // The phase's own widest gap may be inside the object.
        if (space->sides[axis] && 2 * (motion->high[axis] - motion->low[axis] + 1) > space->sides[axis])
            TRY(find_common_cut(coder, stepper, phase, motion->period, axis, &move[axis]));
        move[axis] = -move[axis];
    }
    phase_rotate(space, start, move);
    start->frame = open_frame();
    TRY(phase_normalise(space, start));
    struct motion in_the_open;
    TRY(find_period(stepper, start, CLUSTER_GROWTH, &in_the_open));
    *needs_grid = in_the_open.period != motion->period;
    if (*needs_grid) return phase_copy(space, phase, start);
    *motion = in_the_open;
    return NDLIFE_OK;
}

ndlife_status describe_object(struct coder *coder, struct stepper *stepper, const struct phase *phase,
                              const struct motion *motion, ndlife_object *object) {
    struct space *space = &stepper->space;
    struct motion own = *motion;
    bool needs_grid;
    TRY(lift_from_grid(coder, stepper, phase, &own, &needs_grid));
    *object = (ndlife_object){.period = own.period, .population = UINT64_MAX};
    object->kind = own.period == 1 ? NDLIFE_KIND_STILL_LIFE : NDLIFE_KIND_OSCILLATOR;
    for (unsigned axis = 0; axis < space->dims; axis++)
        if (own.shift[axis]) object->kind = NDLIFE_KIND_SPACESHIP;

    struct encoder encoder = {.coder = coder, .space = space, .shift = own.shift, .object = object};
    coder->best.count = 0;
    TRY(phase_copy(space, &coder->start, &stepper->current));
    for (uint32_t generation = 0; generation < own.period; generation++) {
        if (generation) TRY(stepper_step(stepper));
        object->population = MIN(object->population, stepper->current.cells.count);
        TRY(visit_images(&coder->symmetries, space, &stepper->current, needs_grid, try_image, &encoder));
    }

    enum { LONGEST_PREFIX = sizeof "xs18446744073709551615" };
    TRY(RESERVE(space->context, coder->trial, LONGEST_PREFIX + coder->best.count));
    char *text = coder->trial.items;
    text += snprintf(text, LONGEST_PREFIX, "%s%" PRIu64, apgcode_prefix(object->kind),
                     object->kind == NDLIFE_KIND_STILL_LIFE ? object->population : object->period);
    memcpy(text, coder->best.items, coder->best.count);
    text[coder->best.count] = '\0';
    object->code = coder->trial.items;
    object->name = needs_grid ? NULL : object_name(space->rule, object->code);
    return NDLIFE_OK;
}
