#include "files/section.h"

#include "base/cursor.h"
#include "base/memory.h"
#include "rule/text.h"
#include "util/axis.h"

#include <string.h>

struct section {
    unsigned dims, axes[NDLIFE_MAX_DIMS]; /* those of the world that are kept */
    const struct pattern *whole;
};

static struct section section_of(const struct format *format, unsigned dims, const struct box *window) {
    unsigned free_axes = 0;
    for (unsigned axis = 0; axis < dims; axis++) free_axes += window->min[axis] != window->max[axis];
    unsigned wanted = format->only_dims ? format->only_dims : dims, spare = wanted - MIN(wanted, free_axes);
    struct section section = {0};
    for (unsigned axis = 0; axis < dims; axis++) {
        bool is_pinned = window->min[axis] == window->max[axis];
        if (is_pinned && !spare) continue;
        spare -= is_pinned;
        section.axes[section.dims++] = axis;
    }
    return section;
}

ndlife_status section_check(ndlife_context *context, const char *name, const struct format *format, unsigned dims,
                            const struct box *window) {
    struct section section = section_of(format, dims, window);
    unsigned most = MAX(format->only_dims, format->most_dims);
    const char *up_to = format->most_dims ? "up to " : "";
    if (!format->most_dims && dims < format->only_dims)
        return FAIL(context, NDLIFE_BAD_INPUT, "%s: %s holds %u dimensions, not %u; a .txt file holds any number", name,
                    format->title, most, dims);
    if (!most || section.dims <= most) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT,
                "%s: %s holds %s%u dimensions, not %u; a .txt file holds any number, and a window that pins axes, as "
                "%s=0 does, gives a slice",
                name, format->title, up_to, most, section.dims, axis_name(section.axes[section.dims - 1]).text);
}

/* Leaving out a pinned axis keeps the cells in order. */
static ndlife_status next_cells(void *state, int64_t *numbers, size_t capacity, size_t *count) {
    const struct section *section = state;
    unsigned dims = section->whole->dims;
    int64_t cells[BATCH_NUMBERS];
    uint8_t states[BATCH_NUMBERS];
    TRY(ndlife_cursor_next_states(section->whole->cursor, cells, states, MIN(capacity, BATCH_NUMBERS / dims), count));
    for (size_t i = 0; i < *count; i++) {
        for (unsigned axis = 0; axis < section->dims; axis++) *numbers++ = cells[i * dims + section->axes[axis]];
        if (pattern_has_states(section->whole)) *numbers++ = states[i];
    }
    return NDLIFE_OK;
}

static void keep_section(void *state) {
    (void)state;
}

static ndlife_status write_cells(struct stream *stream, const struct format *format, struct section *section,
                                 const struct rule *rule, const char *notation) {
    static const struct cursor_source live = {.next = next_cells, .free = keep_section},
                                      with_states = {.gives_states = true, .next = next_cells, .free = keep_section};
    const struct pattern *whole = section->whole;
    struct pattern part = *whole;
    part.dims = section->dims;
    part.rule = notation;
    part.parsed_rule = rule;
    for (unsigned axis = 0; axis < part.dims; axis++) {
        part.summary.bounds.min[axis] = whole->summary.bounds.min[section->axes[axis]];
        part.summary.bounds.max[axis] = whole->summary.bounds.max[section->axes[axis]];
        part.extent.min[axis] = whole->extent.min[section->axes[axis]];
        part.extent.max[axis] = whole->extent.max[section->axes[axis]];
    }
    TRY(cursor_new(stream->context, part.dims, pattern_has_states(whole) ? &with_states : &live, section,
                   &part.cursor));
    ndlife_status status = format->write(stream, &part);
    ndlife_cursor_free(part.cursor);
    return status;
}

/* Copies the counts up to `most` into `intervals`. */
static struct count_set counts_up_to(const struct count_set *set, uint64_t most, struct interval *intervals) {
    size_t length = 0;
    for (; length < set->length && set->intervals[length].low <= most; length++)
        intervals[length] = (struct interval){set->intervals[length].low, MIN(set->intervals[length].high, most)};
    return (struct count_set){length, intervals};
}

/* The nearest rule that is valid on the section's axes, so that the file can be read. `intervals` holds its counts. */
static struct rule rule_of_section(const struct section *section, struct interval *intervals) {
    const struct rule *whole = section->whole->parsed_rule;
    struct rule rule = *whole;
    rule.dims = section->dims;
    if (rule.neighbourhood > DISC) rule.neighbourhood = MOORE;
    rule.grid = (struct grid){0};
    for (unsigned axis = 0; axis < rule.dims; axis++) {
        rule.grid.sides[axis] = whole->grid.sides[section->axes[axis]];
        if (rule.grid.sides[axis]) rule.grid.topology = whole->grid.topology;
    }
    rule.birth = counts_up_to(&whole->birth, rule_neighbours(&rule), intervals);
    rule.survival = counts_up_to(&whole->survival, rule_neighbours(&rule), intervals + whole->birth.length);
    return rule;
}

ndlife_status section_write(struct stream *stream, const struct format *format, const struct pattern *pattern,
                            const struct box *window) {
    struct section section = section_of(format, pattern->dims, window);
    if (section.dims == pattern->dims) return format->write(stream, pattern);
    section.whole = pattern;
    ndlife_context *context = stream->context;
    const struct rule *whole = pattern->parsed_rule;
    struct interval *intervals =
        memory_new(context, whole->birth.length + whole->survival.length + 1, sizeof *intervals);
    if (!intervals) return NDLIFE_OUT_OF_MEMORY;
    struct rule rule = rule_of_section(&section, intervals);
    char *notation = rule_notation(context, &rule);
    ndlife_status status = notation ? write_cells(stream, format, &section, &rule, notation) : NDLIFE_OUT_OF_MEMORY;
    bool has_changed =
        rule.neighbourhood != whole->neighbourhood || rule_largest_count(&rule) != rule_largest_count(whole);
    if (!status && has_changed && format->holds_generation)
        context_warn(context, "%s: a %uD slice cannot have the rule %.80s, so the file states %.80s", stream->name,
                     rule.dims, pattern->rule, notation);
    memory_free(context, notation);
    memory_free(context, intervals);
    return status;
}
