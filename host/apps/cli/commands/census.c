/* census: the objects that a world is made of. */
#include "apps/cli/command.h"
#include "apps/cli/options/start.h"
#include "apps/cli/reports/objects.h"

#include <inttypes.h>

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void print_report(const ndlife_world *world, const struct object_list *list, struct report *report) {
    report_objects(report, list);
    report_value(report, "total", "%" PRIu64, objects_total(list->census));
    report_value(report, "unsettled", "%" PRIu64, ndlife_census_unsettled(list->census));
    report_value(report, "generation", "%" PRIu64, ndlife_world_generation(world));
    report_value(report, "dims", "%u", list->dims);
    report_text(report, "rule", ndlife_world_rule(world));
    report_end(report);
}

static void print_plain(const ndlife_world *world, const struct object_list *list) {
    uint64_t total = objects_total(list->census), unsettled = ndlife_census_unsettled(list->census);
    print_object_table(stdout, list);
    printf("%s%" PRIu64 " object%s at generation %" PRIu64 " of %s in %uD\n", total ? "\n" : "", total, plural(total),
           ndlife_world_generation(world), ndlife_world_rule_with_ranges(world), list->dims);
    if (unsettled)
        printf("%" PRIu64 " unsettled cluster%s, which did not repeat; -g steps the world further first, and "
               "--max-period allows longer periods\n",
               unsettled, plural(unsettled));
}

static void print_csv(const struct object_list *list) {
    uint64_t unsettled = ndlife_census_unsettled(list->census);
    print_object_csv(stdout, list);
    if (unsettled)
        complain("warning: the list leaves out %" PRIu64 " unsettled cluster%s", unsettled, plural(unsettled));
}

/* The census of an empty world of the same kind, which refuses a rule before a long run and not after it. */
static ndlife_status check_rule(ndlife_context *context, const ndlife_world *world) {
    ndlife_world *empty = NULL;
    ndlife_census *census = NULL;
    ndlife_status status = ndlife_world_new(context, ndlife_world_dims(world), ndlife_world_rule(world), &empty);
    if (!status) status = ndlife_world_census(empty, 0, &census);
    ndlife_census_free(census);
    ndlife_world_free(empty);
    return explain(context, status);
}

static ndlife_status advance(ndlife_context *context, const struct options *options, ndlife_world *world) {
    uint64_t generations;
    TRY(generations_asked(options, world, &generations));
    if (options->window.axes) TRY(check_window("window", &options->window, world));
    if (!generations) return NDLIFE_OK;
    TRY(check_rule(context, world));
    progress_begin(context, ndlife_world_generation(world), generations);
    ndlife_status status = ndlife_world_step(world, generations);
    progress_end(context);
    return explain(context, status);
}

static ndlife_status count_objects(ndlife_context *context, const struct options *options, ndlife_world *world) {
    ndlife_census *census;
    TRY_LIBRARY(context, ndlife_world_census(world, options->max_period.value, &census));
    struct object_list list = {.census = census, .dims = ndlife_world_dims(world)};
    if (wants_report(options))
        print_report(world, &list, &(struct report){.out = stdout, .only = options->print});
    else if (options->csv)
        print_csv(&list);
    else
        print_plain(world, &list);
    ndlife_census_free(census);
    return NDLIFE_OK;
}

static ndlife_status take_census(ndlife_context *context, struct options *options) {
    ndlife_world *world = NULL;
    ndlife_status status = start_world(context, options, &world);
    if (!status) status = advance(context, options, world);
    if (!status && options->window.axes) status = keep_window(context, &options->window, &world);
    if (!status) status = count_objects(context, options, world);
    ndlife_world_free(world);
    return status;
}

const struct command census_command = {
    .name = "census",
    .operands = " (FILE | - | --soup SIZE) [-g N]",
    .purpose = "Split a world into objects after N generations (0), and name and count them.",
    .examples = "  ndlife census data/r-pentomino.rle -g 2000\n"
                "  ndlife census --soup 64x64x64 --density 0.25 -r 5766 -g 200 --csv\n",
    .option_groups = STEP_OPTIONS | INPUT_OPTIONS | SOUP_OPTIONS | COPY_OPTIONS | PLACE_OPTIONS | WINDOW_OPTIONS |
                     PERIOD_OPTIONS | CSV_OPTIONS | ENGINE_OPTIONS,
    .most_operands = 1,
    .fields = "objects, total, unsettled, generation, dims, rule",
    .run = take_census,
};
