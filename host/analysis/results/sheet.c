/* A search's objects as a sheet of pictures: which are shown, and what their labels say. */
#include "render/sheet.h"

#include "analysis/results/search.h"
#include "files/output.h"
#include "util/speed.h"
#include "world/query.h"

/* In the order in which they are shown. */
static const ndlife_kind kinds[] = {NDLIFE_KIND_SPACESHIP, NDLIFE_KIND_OSCILLATOR, NDLIFE_KIND_STILL_LIFE};
enum { KINDS = COUNT_OF(kinds) };

/* The kinds take turns, so that rare spaceships are not crowded out by still lifes. */
static void share_cards(const struct tally *tally, size_t cards, size_t shares[KINDS]) {
    size_t counts[KINDS] = {0};
    for (size_t i = 0; i < tally->count; i++)
        for (size_t kind = 0; kind < KINDS; kind++) counts[kind] += tally->objects[i].kind == kinds[kind];
    for (size_t kind = 0; cards; kind = (kind + 1) % KINDS) {
        if (shares[kind] == counts[kind]) continue;
        shares[kind]++;
        cards--;
    }
}

static void write_heading(struct sheet *sheet, ndlife_search *search) {
    const ndlife_search_summary *summary = ndlife_search_summarise(search);
    const ndlife_search_settings *settings = &summary->settings;
    struct label title = {""}, note = {""};
    label_add(&title, "%s in %uD · %s soup%s", summary->rule_with_ranges, settings->dims,
              label_of_count(summary->soups).text, summary->soups == 1 ? "" : "s");
    for (unsigned axis = 0; axis < settings->axes; axis++)
        label_add(&note, "%s%" PRIu64, axis ? " × " : "", settings->size[axis]);
    label_add(&note, " at density %s · symmetry %s · ", label_of_real(settings->density).text, settings->symmetry);
    if (sheet->cards < search->tally.count) label_add(&note, "%zu of ", sheet->cards);
    label_add(&note, "%s different object%s", label_of_count(search->tally.count).text,
              search->tally.count == 1 ? "" : "s");
    if (settings->dims > 3) label_add(&note, ", as slices in x and y");
    sheet_draw_heading(sheet, title.text, note.text);
}

static struct card_labels labels_of(const ndlife_object *object, unsigned dims) {
    struct card_labels labels = {0};
    label_add(&labels.title, "%s", object->name ? object->name : object->code);
    if (object->kind == NDLIFE_KIND_SPACESHIP)
        label_add(&labels.lines[0], "%s, p%" PRIu64, speed_of(object->shift, object->period, dims).text,
                  object->period);
    else if (object->kind == NDLIFE_KIND_OSCILLATOR)
        label_add(&labels.lines[0], "oscillator, p%" PRIu64, object->period);
    else
        label_add(&labels.lines[0], "still life");
    label_add(&labels.lines[0], " · %" PRIu64 " cell%s", object->population, object->population == 1 ? "" : "s");
    label_add(&labels.lines[1], "%s found · seed %" PRIu64, label_of_count(object->count).text, object->seed);
    return labels;
}

static ndlife_status read_world(const struct frame_content *content, ndlife_cursor **cursor) {
    return ndlife_world_read(content->user, NULL, NULL, cursor);
}

static ndlife_status draw_object(struct sheet *sheet, const ndlife_search *search, const ndlife_object *object) {
    ndlife_world *world;
    TRY(ndlife_world_parse(search->context, object->code, strlen(object->code), "apgcode", search->rule.dims,
                           search->rule_text, &world));
    struct rule unbounded = search->rule; /* so that the picture fits the object, and not the grid */
    unbounded.grid = (struct grid){0};
    struct summary summary;
    struct frame_content content = {
        .window = &whole_lattice, .summary = &summary, .read = read_world, .user = world, .parsed_rule = &unbounded};
    struct card_labels labels = labels_of(object, search->rule.dims);
    ndlife_status status = world_summarise(world, &whole_lattice, &summary);
    if (!status) status = sheet_draw_card(sheet, &content, &labels);
    ndlife_world_free(world);
    return status;
}

static ndlife_status draw_objects(struct sheet *sheet, const ndlife_search *search, const ndlife_census *census) {
    size_t shares[KINDS] = {0};
    share_cards(&search->tally, sheet->cards, shares);
    for (size_t kind = 0; kind < KINDS; kind++)
        for (size_t i = 0; shares[kind]; i++) {
            const ndlife_object *object = ndlife_census_object(census, i);
            if (object->kind != kinds[kind]) continue;
            TRY(context_check_cancel(search->context));
            TRY(draw_object(sheet, search, object));
            shares[kind]--;
        }
    return NDLIFE_OK;
}

static ndlife_status check_output(const ndlife_output *output, const ndlife_search *search) {
    const char *fault = output->format != &png_format || output->frames.is_numbered ? "a sheet is one PNG file"
                        : output->state != OPEN                                     ? "an output is written once"
                        : output->dims != search->rule.dims ? "it was opened for another number of dimensions"
                                                            : NULL;
    return fault ? FAIL(output->context, NDLIFE_BAD_INPUT, "%s: %s", output->destination.name, fault) : NDLIFE_OK;
}

ndlife_status ndlife_output_write_sheet(ndlife_output *output, ndlife_search *search) {
    TRY(check_output(output, search));
    struct destination *destination = &output->destination;
    struct sheet sheet;
    ndlife_census *census = NULL;
    ndlife_status status =
        sheet_start(&sheet, output->context, output->dims, &output->picture.style, search->tally.count);
    if (!status) write_heading(&sheet, search);
    if (!status) status = ndlife_search_census(search, &census);
    if (!status) status = draw_objects(&sheet, search, census);
    if (!status) status = destination_begin(destination, 0);
    if (!status) status = png_write_canvas(&destination->stream, &sheet.canvas);
    if (!status) status = destination_end(destination);
    output->state = status ? FAILED : WRITTEN;
    ndlife_census_free(census);
    sheet_free(&sheet);
    return status;
}
