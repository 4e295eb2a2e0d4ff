#include "apps/cli/view/routes.h"

#include "apps/cli/commands/rules.h"
#include "apps/cli/records/outputs.h"
#include "apps/cli/reports/objects.h"
#include "util/axis.h"
#include "util/clock.h"
#include "util/macros.h"

#include <math.h>

enum { MOST_CENSUS_CELLS = 10000000, LEAST_SAVED_BYTES = 64 << 20, MOST_SAVED_BYTES = 1 << 30, PLOT_POINTS = 400 };
#define MOST_SPEED 1e12

struct call {
    struct player *player;
    const struct buffer *page;
    const struct request *request;
    FILE *out;
    struct label message; /* of a failure, unless that is the library's */
    uint64_t room;        /* the bytes that a saved file may yet take */
};

#define REJECT(call, ...) (label_add(&(call)->message, __VA_ARGS__), NDLIFE_BAD_INPUT)

static ndlife_status write_to_stream(void *user, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, user) == size ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

/* ---- Parameters ---- */

static const char *text_of(const struct call *call, const char *name) {
    const char *text = call->request->parameter(call->request, name);
    return text ? text : "";
}

static ndlife_status check_value(struct call *call, const char *name, const char *expected) {
    return expected ? REJECT(call, "%s takes %s, not '%.80s'", name, expected, text_of(call, name)) : NDLIFE_OK;
}

static ndlife_status take_count(struct call *call, const char *name, uint64_t *count) {
    bool is_count = parse_count(text_of(call, name), count);
    return check_value(call, name, is_count ? NULL : "a whole number, written like 1000, 1e6 or 2^40");
}

/* Without the parameter, it is the whole lattice. */
static ndlife_status take_window(struct call *call, struct window *window) {
    const char *text = text_of(call, "window");
    unsigned dims = ndlife_world_dims(call->player->world);
    *window = (struct window){0};
    TRY(check_value(call, "window", parse_window(*text ? text : "x=:", window)));
    return window->axes > dims ? REJECT(call, "a %uD world has no axis %s", dims, axis_name(window->axes - 1).text)
                               : NDLIFE_OK;
}

/* ---- Looking ---- */

ndlife_status write_page(ndlife_context *context, const struct options *options, unsigned dims, FILE *out) {
    ndlife_output *output;
    TRY(ndlife_output_open_to(context, "the page", write_to_stream, out, "html", dims, &output));
    ndlife_status status = style_picture(output, options);
    if (!status) status = ndlife_output_write_live_page(output);
    ndlife_output_free(output);
    return status;
}

static ndlife_status get_page(struct call *call) {
    return write_to_stream(call->out, call->page->bytes, call->page->size);
}

/* Pairs of generations since the first, and population. */
static void print_history(FILE *out, const struct population_plot *history) {
    const struct sample *first = history->samples, *end = first + history->count;
    uint64_t printed = 0;
    fputc('[', out);
    for (const struct sample *sample = first; sample < end; sample++) {
        uint64_t age = sample->generation - first->generation;
        bool is_inner = sample != first && sample != end - 1;
        if (is_inner && age - printed <= (end[-1].generation - first->generation) / PLOT_POINTS) continue;
        fprintf(out, "%s[%" PRIu64 ",%.17g]", sample == first ? "" : ",", age, sample->values[POPULATION]);
        printed = age;
    }
    fputc(']', out);
}

static ndlife_status get_status(struct call *call) {
    const struct player *player = call->player;
    struct report report = {.out = call->out};
    report_value(&report, "running", "%s", isfinite(player_idle_time(player)) ? "true" : "false");
    report_value(&report, "rewinds", "%s", player->start ? "true" : "false");
    report_value(&report, "speed", "%.17g", player->speed);
    report_value(&report, "changes", "%" PRIu64, player->changes);
    report_value(&report, "worlds", "%" PRIu64, player->worlds);
    report_value(&report, "notices", "%" PRIu64, player->notices);
    report_text(&report, "notice", player->notice.text);
    report_text(&report, "device", ndlife_world_device(player->world));
    report_text(&report, "words", ndlife_world_rule_in_words(player->world));
    report_field(&report, "history");
    print_history(call->out, &player->history);
    report_field(&report, "world");
    TRY(ndlife_world_write_view(player->world, NULL, NULL, NULL, 0, 0, write_to_stream, call->out));
    report_end(&report);
    return NDLIFE_OK;
}

static ndlife_status get_view(struct call *call) {
    struct window window;
    struct axis_list axes;
    uint64_t detail;
    TRY(take_window(call, &window));
    TRY(check_value(call, "axes", parse_axes(text_of(call, "axes"), &axes)));
    TRY(take_count(call, "detail", &detail));
    return ndlife_world_write_view(call->player->world, window.min, window.max, axes.axes, axes.count, detail,
                                   write_to_stream, call->out);
}

static void print_cell(FILE *out, const char *before, const int64_t *cell, unsigned dims) {
    fputs(before, out);
    for (unsigned axis = 0; axis < dims; axis++) fprintf(out, "%c\"%" PRId64 "\"", axis ? ',' : '[', cell[axis]);
    fputc(']', out);
}

/* In many dimensions most slices are empty, and this leads to one that is not. */
static ndlife_status get_first_cell(struct call *call) {
    ndlife_cursor *cursor;
    int64_t cell[NDLIFE_MAX_DIMS];
    size_t count = 0;
    TRY(ndlife_world_read(call->player->world, NULL, NULL, &cursor));
    ndlife_status status = ndlife_cursor_next(cursor, cell, 1, &count);
    ndlife_cursor_free(cursor);
    TRY(status);
    if (!count) return REJECT(call, "the world has no cells");
    print_cell(call->out, "", cell, ndlife_world_dims(call->player->world));
    return NDLIFE_OK;
}

static ndlife_status get_rules(struct call *call) {
    report_named_rules((struct report){.out = call->out});
    return NDLIFE_OK;
}

/* The file is gathered in memory, so that a slow download does not hold the world still. */
static ndlife_status write_within_room(void *user, const void *bytes, size_t size) {
    struct call *call = user;
    if (size > call->room)
        return REJECT(call, "the file would pass %s; save only what is in view%s",
                      label_of_bytes((double)ftell(call->out) + (double)call->room).text,
                      strcmp(text_of(call, "format"), "ndl") ? ", or choose .ndl, which is smallest" : "");
    call->room -= size;
    return write_to_stream(call->out, bytes, size);
}

static ndlife_status get_file(struct call *call) {
    const struct player *player = call->player;
    struct window window;
    ndlife_output *output;
    TRY(take_window(call, &window));
    call->room = MIN(MAX(ndlife_spare_memory(player->context) / 4, LEAST_SAVED_BYTES), MOST_SAVED_BYTES);
    TRY(ndlife_output_open_to(player->context, "the file", write_within_room, call, text_of(call, "format"),
                              ndlife_world_dims(player->world), &output));
    ndlife_status status = ndlife_output_write(output, player->world, window.min, window.max);
    ndlife_output_free(output);
    return status;
}

/* ---- Objects ---- */

static ndlife_status crop_for_census(struct call *call, ndlife_world **part) {
    const struct player *player = call->player;
    struct window window;
    uint64_t cells = 0;
    TRY(take_window(call, &window));
    ndlife_status status = ndlife_world_count(player->world, window.min, window.max, &cells);
    if (status == NDLIFE_OUT_OF_RANGE || cells > MOST_CENSUS_CELLS)
        return REJECT(call, "the viewer lists the objects of at most %s cells; zoom in, or use ndlife census",
                      label_of_count(MOST_CENSUS_CELLS).text);
    TRY(status);
    return ndlife_world_crop(player->context, player->world, window.min, window.max, part);
}

static ndlife_status get_objects(struct call *call) {
    ndlife_world *part;
    ndlife_census *census;
    TRY(crop_for_census(call, &part));
    ndlife_status status = ndlife_world_census(part, 0, &census);
    ndlife_world_free(part);
    TRY(status);
    struct report report = {.out = call->out};
    report_objects(&report, &(struct object_list){.census = census, .dims = ndlife_world_dims(call->player->world)});
    report_value(&report, "unsettled", "%" PRIu64, ndlife_census_unsettled(census));
    report_value(&report, "generation", "\"%" PRIu64 "\"", ndlife_world_generation(call->player->world));
    report_end(&report);
    ndlife_census_free(census);
    return NDLIFE_OK;
}

static ndlife_status print_if_sought(void *user, const ndlife_placed_object *object) {
    struct call *call = user;
    if (ftell(call->out) || !object->code || strcmp(object->code, text_of(call, "code")) != 0) return NDLIFE_OK;
    unsigned dims = ndlife_world_dims(call->player->world);
    print_cell(call->out, "{\"min\":", object->min, dims);
    print_cell(call->out, ",\"max\":", object->max, dims);
    fputs("}\n", call->out);
    return NDLIFE_OK;
}

/* The bounds of the first object that has the code. */
static ndlife_status get_object(struct call *call) {
    ndlife_world *part;
    TRY(crop_for_census(call, &part));
    ndlife_status status = ndlife_world_visit_objects(part, 0, print_if_sought, call);
    ndlife_world_free(part);
    TRY(status);
    return ftell(call->out) ? NDLIFE_OK : REJECT(call, "that object is no longer there");
}

/* ---- Steering ---- */

static ndlife_status post_play(struct call *call) {
    player_play(call->player);
    return NDLIFE_OK;
}

static ndlife_status post_pause(struct call *call) {
    player_pause(call->player);
    return NDLIFE_OK;
}

static ndlife_status post_step(struct call *call) {
    uint64_t generations;
    TRY(take_count(call, "generations", &generations));
    player_step(call->player, generations);
    return NDLIFE_OK;
}

static ndlife_status post_speed(struct call *call) {
    double speed = 0;
    bool is_speed = !parse_rate(text_of(call, "speed"), &speed) && speed >= 0.01 && speed <= MOST_SPEED;
    TRY(check_value(call, "speed", is_speed ? NULL : "generations a second, from 0.01 to 1e12"));
    call->player->speed = speed;
    if (call->player->is_playing) player_play(call->player);
    return NDLIFE_OK;
}

static ndlife_status post_rewind(struct call *call) {
    return player_rewind(call->player);
}

static ndlife_status post_rule(struct call *call) {
    return player_set_rule(call->player, text_of(call, "rule"));
}

static ndlife_status post_cell(struct call *call) {
    struct window cell;
    uint64_t is_alive;
    TRY(take_window(call, &cell));
    TRY(take_count(call, "alive", &is_alive));
    for (unsigned axis = 0; axis < ndlife_world_dims(call->player->world); axis++)
        if (cell.min[axis] != cell.max[axis]) return REJECT(call, "a cell needs one value of %s", axis_name(axis).text);
    return player_set_cell(call->player, cell.min, is_alive);
}

/* A named rule with the start that shows it well. */
static ndlife_status post_named(struct call *call) {
    size_t count;
    const ndlife_named_rule *named = ndlife_named_rules(&count);
    uint64_t index, sides[NDLIFE_MAX_DIMS];
    TRY(take_count(call, "index", &index));
    if (index >= count) return REJECT(call, "there are only %zu named rules", count);
    named += index;
    struct label rule = {""};
    label_add(&rule, "%s%s", named->name, named->grid);
    for (unsigned axis = 0; axis < named->dims; axis++) sides[axis] = named->side;
    ndlife_world *world;
    TRY(ndlife_world_new(call->player->context, named->dims, rule.text, &world));
    ndlife_status status = ndlife_world_add_soup(world, sides, named->dims, named->density, 1, 1, 0, NULL, NULL);
    if (status) ndlife_world_free(world);
    return status ? status : player_load(call->player, world);
}

static ndlife_status post_pattern(struct call *call) {
    struct player *player = call->player;
    const struct buffer *body = &call->request->body;
    bool keeps_rule = !strcmp(text_of(call, "keep"), "true");
    ndlife_world *world;
    TRY(ndlife_world_parse(player->context, body->bytes, body->size, NULL,
                           keeps_rule ? ndlife_world_dims(player->world) : 0,
                           keeps_rule ? ndlife_world_rule(player->world) : NULL, &world));
    return player_load(player, world);
}

/* ---- Dispatch ---- */

#define JSON "application/json"
#define BYTES "application/octet-stream"

static const struct route {
    const char *path;
    ndlife_status (*answer)(struct call *call);
    const char *content_type; /* null for a POST */
    double seconds;           /* after which it is cancelled; 0 for never */
} routes[] = {
    {"/", get_page, "text/html; charset=utf-8", 0},
    {"/status", get_status, JSON, 0},
    {"/view", get_view, BYTES, 30},
    {"/first", get_first_cell, JSON, 30},
    {"/rules", get_rules, JSON, 0},
    {"/file", get_file, BYTES, 120},
    {"/objects", get_objects, JSON, 20},
    {"/object", get_object, JSON, 20},
    {"/play", post_play, NULL, 0},
    {"/pause", post_pause, NULL, 0},
    {"/step", post_step, NULL, 0},
    {"/speed", post_speed, NULL, 0},
    {"/rewind", post_rewind, NULL, 0},
    {"/rule", post_rule, NULL, 0},
    {"/cell", post_cell, NULL, 0},
    {"/named", post_named, NULL, 0},
    {"/pattern", post_pattern, NULL, 30},
};

static void follow_route(const struct route *route, struct call *call, struct request *request) {
    struct player *player = call->player;
    player->deadline = route->seconds > 0 ? clock_seconds() + route->seconds : 0;
    if (route->content_type)
        player->request = request;
    else
        player->notice = (struct label){""}; /* a command outdates it */
    ndlife_status status = route->answer(call);
    player->deadline = 0;
    player->request = NULL;
    if (ferror(call->out))
        label_add(&call->message, "out of memory for the reply");
    else if (status == NDLIFE_CANCELLED && request->is_abandoned(request))
        label_add(&call->message, "that was given up, since the connection was closed");
    else if (status == NDLIFE_CANCELLED)
        label_add(&call->message, "that was given up after %g s; try it on a smaller part", route->seconds);
    request->code = HTTP_OK;
    request->content_type = route->content_type ? route->content_type : BYTES;
    if (status || ferror(call->out))
        request_refuse(request, status == NDLIFE_BAD_INPUT ? HTTP_BAD_REQUEST : HTTP_FAILED,
                       *call->message.text ? call->message.text : ndlife_message(player->context));
}

void answer_request(struct player *player, const struct buffer *page, struct request *request) {
    const struct route *route = routes, *end = routes + COUNT_OF(routes);
    while (route < end && strcmp(route->path, request->path) != 0) route++;
    if (route == end)
        request_refuse(request, HTTP_NOT_FOUND, "there is no such page");
    else if (strcmp(request->method, route->content_type ? "GET" : "POST") != 0)
        request_refuse(request, HTTP_WRONG_METHOD, route->content_type ? "that takes GET" : "that takes POST");
    else
        follow_route(route,
                     &(struct call){.player = player, .page = page, .request = request, .out = request->reply.stream},
                     request);
}
