/* Strips of different ranks never overlap, so their first cells decide the order. */
#include "apps/mpi/merge.h"

#include "apps/mpi/rank_command.h"
#include "apps/mpi/remote_cursor.h"
#include "base/memory.h"

#include <string.h>

struct input {
    size_t used;
    bool has_ended;
    struct cursor_message message;
};

struct merge {
    struct session *session;
    uint64_t id;
    unsigned dims;
    size_t width;
    struct input inputs[];
};

static bool comes_before(const int64_t *a, const int64_t *b, unsigned dims) {
    unsigned axis = dims - 1;
    while (axis && a[axis] == b[axis]) axis--;
    return a[axis] < b[axis];
}

static ndlife_status refill(struct merge *self, unsigned rank) {
    struct session *session = self->session;
    struct input *input = &self->inputs[rank];
    struct cursor_message *message = &input->message;
    if (rank) {
        session->command->other = self->id;
        TRY(command_one(session, rank, FETCH, 0));
        comm_receive(rank, message, sizeof *message);
    } else {
        remote_cursor_fill(session, self->id, message);
    }
    if (message->status) message->count = 0;
    input->used = 0;
    input->has_ended = !message->status && !message->count;
    return message->status ? session_report_failure(session, &message->failure) : NDLIFE_OK;
}

static const int64_t *head_of(const struct merge *self, const struct input *input) {
    return input->message.strips + input->used * self->width;
}

/* Finds the input whose strip is next, and the earliest strip of any other input; each null if there is none. */
static ndlife_status find_next(struct merge *self, struct input **first, const int64_t **runner_up) {
    for (unsigned rank = 0; rank < self->session->comm.ranks; rank++) {
        struct input *input = &self->inputs[rank];
        if (!input->has_ended && input->used == input->message.count) TRY(refill(self, rank));
        if (input->has_ended) continue;
        if (!*first || comes_before(head_of(self, input), head_of(self, *first), self->dims)) {
            *runner_up = *first ? head_of(self, *first) : NULL;
            *first = input;
        } else if (!*runner_up || comes_before(head_of(self, input), *runner_up, self->dims)) {
            *runner_up = head_of(self, input);
        }
    }
    return NDLIFE_OK;
}

static ndlife_status next_merged(void *state, int64_t *strips, size_t capacity, size_t *count) {
    struct merge *self = state;
    unsigned dims = self->dims;
    for (*count = 0; *count < capacity;) {
        struct input *input = NULL;
        const int64_t *runner_up = NULL;
        TRY(find_next(self, &input, &runner_up));
        if (!input) break;
        const int64_t *head = head_of(self, input);
        size_t run = MIN(capacity - *count, input->message.count - input->used);
        if (runner_up && !comes_before(head + (run - 1) * self->width, runner_up, dims))
            for (run = 1; comes_before(head + run * self->width, runner_up, dims);) run++;
        memcpy(strips + *count * self->width, head, run * self->width * sizeof *strips);
        input->used += run;
        *count += run;
    }
    return NDLIFE_OK;
}

static void free_merged(void *state) {
    struct merge *self = state;
    self->session->command->other = self->id;
    (void)command_all(self->session, CLOSE, 0);
    memory_free(self->session->front, self);
}

ndlife_status merge_open(struct slab *slab, const struct box *box, ndlife_cursor **cursor) {
    static const struct cursor_source sources[] = {
        {.gives_strips = true, .next = next_merged, .free = free_merged},
        {.gives_strips = true, .gives_states = true, .next = next_merged, .free = free_merged}};
    struct session *session = slab->session;
    struct merge *self = memory_new(session->front, 1, sizeof *self + session->comm.ranks * sizeof *self->inputs);
    if (!self) return NDLIFE_OUT_OF_MEMORY;
    *self = (struct merge){session, ++session->last_id, slab->layout->dims, cursor_strip_width(slab)};
    session->command->slab = slab->id;
    session->command->other = self->id;
    session->command->box = *box;
    ndlife_status status = command_all(session, OPEN, sizeof *box);
    if (!status) return cursor_new(session->front, self->dims, &sources[self->width > self->dims + 1], self, cursor);
    memory_free(session->front, self);
    return status;
}
