/* view: serves the viewer's page, and steps its world. */
#include "apps/cli/command.h"
#include "apps/cli/options/start.h"
#include "apps/cli/terminal/signals.h"
#include "apps/cli/view/http.h"
#include "apps/cli/view/routes.h"
#include "util/clock.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define SIGNAL_CHECK_SECONDS 0.1
/* The page sends a few requests in a row. So that each need not wait for a slow generation of its own, the server
 * waits for the next one, and goes on answering, for these shares of the generation's time. */
#define FOLLOW_UP_SHARE 0.03
#define ANSWERING_SHARE 0.25

struct viewer {
    struct server server;
    struct buffer page;
    struct player player;
};

static ndlife_status make_page(ndlife_context *context, const struct options *options, unsigned dims,
                               struct buffer *page) {
    if (options->size.axes) complain("warning: --size has no effect on the page, which fills its window");
    FILE *out = open_memstream(&page->bytes, &page->size);
    if (!out) return out_of_memory();
    ndlife_status status = explain(context, write_page(context, options, dims, out));
    return fclose(out) ? out_of_memory() : status;
}

static ndlife_status load_start(struct viewer *viewer, const struct options *options) {
    ndlife_context *context = viewer->player.context;
    ndlife_world *world = NULL;
    uint64_t generations = 0;
    ndlife_status status = start_world(context, options, &world);
    if (!status) status = generations_asked(options, world, &generations);
    if (!status) status = make_page(context, options, ndlife_world_dims(world), &viewer->page);
    if (status) {
        ndlife_world_free(world);
        return status;
    }
    TRY_LIBRARY(context, player_load(&viewer->player, world));
    player_step(&viewer->player, generations);
    return NDLIFE_OK;
}

static ndlife_status print_url(const struct server *server, const struct options *options) {
    struct label url = {""};
    label_add(&url, "http://127.0.0.1:%u/?token=%s", server->port, server->token.text);
    if (wants_report(options)) {
        struct report report = {.out = stdout, .only = options->print};
        report_text(&report, "url", url.text);
        report_value(&report, "port", "%u", server->port);
        report_end(&report);
    } else
        puts(url.text);
    TRY(check_printed(stdout));
    if (isatty(STDERR_FILENO))
        complain("open that in a browser; Ctrl-C stops. On another machine, first run: ssh -L %u:127.0.0.1:%u HOST",
                 server->port, server->port);
    return NDLIFE_OK;
}

/* Waits so long for a request, and answers it and those that follow it. Returns the seconds that this took. */
static double answer_requests(struct viewer *viewer, double wait, double stepped) {
    struct request_queue *queue = &viewer->server.queue;
    struct request *request = queue_wait(queue, wait);
    double start = clock_seconds();
    while (request) {
        answer_request(&viewer->player, &viewer->page, request);
        queue_finish(queue, request);
        bool has_time = clock_seconds() - start < ANSWERING_SHARE * stepped;
        request = has_time ? queue_wait(queue, FOLLOW_UP_SHARE * stepped) : NULL;
    }
    return clock_seconds() - start;
}

/* While there is stepping to do, it gets at least as much time as the requests. */
static ndlife_status serve(struct viewer *viewer) {
    struct player *player = &viewer->player;
    for (double stepped = 0; !signal_caught();) {
        double wait = fmin(player_idle_time(player), SIGNAL_CHECK_SECONDS);
        double owed = answer_requests(viewer, wait, stepped), start = clock_seconds();
        for (stepped = 0; stepped <= owed && player_idle_time(player) == 0 && !signal_caught();) {
            player_advance(player);
            stepped = clock_seconds() - start;
        }
    }
    return NDLIFE_CANCELLED;
}

static ndlife_status view(ndlife_context *context, struct options *options) {
    struct viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer) return out_of_memory();
    viewer->server.queue = (struct request_queue)EMPTY_REQUEST_QUEUE;
    player_open(&viewer->player, context, options->fps);
    /* The server comes first, so that a port in use is found before a long load. */
    ndlife_status status = server_start(&viewer->server, (unsigned)options->port.value);
    if (!status) status = load_start(viewer, options);
    if (!status) status = print_url(&viewer->server, options);
    if (!status) status = serve(viewer);
    server_stop(&viewer->server);
    player_close(&viewer->player);
    free(viewer->page.bytes);
    free(viewer);
    return status;
}

const struct command view_command = {
    .name = "view",
    .operands = " (FILE | - | --soup SIZE) [-g N]",
    .purpose = "See and steer a world in the browser: print a URL, and serve it until Ctrl-C.",
    .examples = "  ndlife view data/445.txt\n"
                "  ndlife view --soup 512x512x512 -r Clouds -g 20 --dark --port 8000\n",
    .option_groups = STEP_OPTIONS | INPUT_OPTIONS | SOUP_OPTIONS | COPY_OPTIONS | PLACE_OPTIONS | PICTURE_OPTIONS |
                     ENGINE_OPTIONS | SERVER_OPTIONS,
    .most_operands = 1,
    .fields = "url, port",
    .run = view,
};
