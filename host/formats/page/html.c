/* The viewer's page with a recorded run inside. The views wait in memory, so that a long run can be thinned out. */
#include "base/memory.h"
#include "formats/format.h"
#include "formats/page/page.h"
#include "formats/page/view.h"
#include "render/picture.h"

#include <string.h>

enum { MOST_CELLS = 1 << 20, MOST_BINS = 1 << 19, MOST_VIEW_BYTES = 1 << 19, MOST_TOTAL_BYTES = 12 << 20 };

struct kept_view {
    struct kept_view *next;
    char *bytes;
    size_t size;
};

struct animation {
    ndlife_context *context;
    struct kept_view *first, *last;
    size_t total_bytes;
    uint64_t frames, stride; /* it was given so many frames, and keeps one in every `stride`, and the last */
};

static ndlife_status extend_last(void *user, const void *bytes, size_t size) {
    struct animation *recording = user;
    struct kept_view *view = recording->last;
    char *grown = memory_resize(recording->context, view->bytes, view->size + size + 1, 1);
    if (!grown) return NDLIFE_OUT_OF_MEMORY;
    memcpy(grown + view->size, bytes, size);
    view->bytes = grown;
    view->size += size;
    return NDLIFE_OK;
}

static void drop_view(struct animation *recording, struct kept_view **link) {
    struct kept_view *view = *link;
    *link = view->next;
    recording->total_bytes -= view->size;
    memory_free(recording->context, view->bytes);
    memory_free(recording->context, view);
}

/* Two views are kept whatever their size, since they may be the first and the last. */
static bool needs_thinning(const struct animation *recording) {
    return recording->total_bytes > MOST_TOTAL_BYTES && recording->first->next && recording->first->next->next;
}

/* Drops every other view, but not the run's last. */
static void thin_out(struct animation *recording, bool has_ended) {
    recording->stride *= 2;
    for (struct kept_view *view = recording->first; view; view = view->next) {
        if (view->next && (view->next->next || !has_ended)) drop_view(recording, &view->next);
        recording->last = view;
    }
}

/* The chosen axes come first. With a fourth, the page can still slice a density grid. */
static void choose_axes(const struct pattern *pattern, struct view_request *request) {
    const struct style *style = &pattern->picture->style;
    uint64_t chosen = 0;
    for (; request->axis_count < style->axis_count; request->axis_count++)
        chosen |= UINT64_C(1) << (request->axes[request->axis_count] = style->axes[request->axis_count]);
    for (unsigned axis = 0; axis < pattern->dims && request->axis_count < VIEW_MOST_AXES; axis++)
        if (!(chosen >> axis & 1) && pattern->window->min[axis] != pattern->window->max[axis])
            request->axes[request->axis_count++] = axis;
}

static ndlife_status keep_view(struct animation *recording, const struct pattern *pattern) {
    struct kept_view *view = memory_new(recording->context, 1, sizeof *view);
    if (!view) return NDLIFE_OUT_OF_MEMORY;
    *(recording->last ? &recording->last->next : &recording->first) = view;
    recording->last = view;
    struct view_request request = {
        .box = *pattern->window, .summary = pattern->summary, .most_cells = MOST_CELLS, .most_bins = MOST_BINS};
    choose_axes(pattern, &request);
    TRY(view_write(pattern->world, &request, extend_last, recording));
    if (view->size > MOST_VIEW_BYTES && pattern->summary.population <= MOST_CELLS) {
        view->size = request.most_cells = 0;
        TRY(view_write(pattern->world, &request, extend_last, recording));
    }
    recording->total_bytes += view->size;
    while (needs_thinning(recording)) thin_out(recording, pattern->is_last);
    return NDLIFE_OK;
}

static ndlife_status write_html(struct stream *stream, const struct pattern *pattern) {
    struct animation *recording = *pattern->animation;
    if (!recording) {
        recording = *pattern->animation = memory_new(stream->context, 1, sizeof *recording);
        if (!recording) return NDLIFE_OUT_OF_MEMORY;
        *recording = (struct animation){.context = stream->context, .stride = 1};
    }
    if (recording->frames++ % recording->stride == 0 || pattern->is_last) TRY(keep_view(recording, pattern));
    if (!pattern->is_last) return NDLIFE_OK;
    if (recording->stride > 1)
        context_warn(stream->context, "%s: to bound its size, the page keeps one frame in %" PRIu64, stream->name,
                     recording->stride);
    page_write(stream, &pattern->picture->style, recording->stride);
    for (const struct kept_view *view = recording->first; view; view = view->next)
        page_add_view(stream, view->bytes, view->size);
    return stream->status;
}

static void free_recording(ndlife_context *context, struct animation *recording) {
    while (recording->first) drop_view(recording, &recording->first);
    memory_free(context, recording);
}

const struct format html_format = {.name = "html",
                                   .title = "HTML",
                                   .extensions = "html htm",
                                   .is_page = true,
                                   .write = write_html,
                                   .free_animation = free_recording};
