/* identify: the kind, period and speed of a pattern. */
#include "apps/cli/command.h"
#include "apps/cli/options/start.h"
#include "util/axis.h"
#include "util/speed.h"

#include <inttypes.h>

#define QUOTE(text) #text
#define VALUE_AS_TEXT(macro) QUOTE(macro)
#define DEFAULT_LIMIT_TEXT VALUE_AS_TEXT(NDLIFE_DEFAULT_IDENTIFY_LIMIT)

static void report_count(struct report *report, const char *name, bool applies, uint64_t count) {
    if (applies)
        report_value(report, name, "%" PRIu64, count);
    else
        report_text(report, name, NULL);
}

static void print_report(const ndlife_world *world, const ndlife_identity *identity, struct report *report) {
    unsigned dims = ndlife_world_dims(world);
    report_text(report, "kind", ndlife_kind_name(identity->kind));
    report_count(report, "period", identity->period, identity->period);
    report_cell(report, "shift", identity->period ? identity->shift : NULL, dims);
    report_text(report, "speed",
                identity->kind == NDLIFE_KIND_SPACESHIP ? speed_of(identity->shift, identity->period, dims).text
                                                        : NULL);
    report_count(report, "first_generation", identity->kind != NDLIFE_KIND_UNKNOWN, identity->first_generation);
    report_value(report, "last_generation", "%" PRIu64, identity->last_generation);
    report_value(report, "dims", "%u", dims);
    report_text(report, "rule", ndlife_world_rule(world));
    report_text(report, "gave_up", ndlife_stop_name(identity->gave_up));
    report_end(report);
}

static void print_plain(const ndlife_world *world, const ndlife_identity *identity) {
    unsigned dims = ndlife_world_dims(world);
    printf("kind        %s", ndlife_kind_name(identity->kind));
    uint64_t tried = identity->last_generation - ndlife_world_generation(world);
    if (identity->kind == NDLIFE_KIND_UNKNOWN)
        printf(": no repeat within %" PRIu64 " generations%s; -g raises the limit\n", tried,
               identity->gave_up == NDLIFE_STOP_POPULATION ? ", in which it grew past a million cells" : "");
    else
        printf(", from generation %" PRIu64 "\n", identity->first_generation);
    if (identity->period) printf("period      %" PRIu64 "\n", identity->period);
    if (identity->kind == NDLIFE_KIND_SPACESHIP) {
        for (unsigned axis = 0; axis < dims; axis++)
            printf("%s%s %" PRId64, axis ? ", " : "shift       ", axis_name(axis).text, identity->shift[axis]);
        printf("\nspeed       %s\n", speed_of(identity->shift, identity->period, dims).text);
    }
    printf("rule        %s in %uD\n", ndlife_world_rule_with_ranges(world), dims);
}

static ndlife_status identify_world(ndlife_context *context, const struct options *options, ndlife_world *world) {
    uint64_t limit = NDLIFE_DEFAULT_IDENTIFY_LIMIT;
    bool is_limited = options->generations.given || options->until.given;
    if (is_limited) TRY(generations_asked(options, world, &limit));
    ndlife_identity identity;
    progress_begin(context, ndlife_world_generation(world), limit);
    ndlife_status status = ndlife_world_identify(world, is_limited ? &limit : NULL, &identity);
    progress_end(context);
    TRY_LIBRARY(context, status);
    if (wants_report(options))
        print_report(world, &identity, &(struct report){.out = stdout, .only = options->print});
    else
        print_plain(world, &identity);
    return NDLIFE_OK;
}

static ndlife_status identify(ndlife_context *context, struct options *options) {
    ndlife_world *world = NULL;
    ndlife_status status = start_world(context, options, &world);
    if (!status && options->window.axes) status = keep_window(context, &options->window, &world);
    if (!status) status = identify_world(context, options, world);
    ndlife_world_free(world);
    return status;
}

const struct command identify_command = {
    .name = "identify",
    .operands = " (FILE | - | --soup SIZE) [-g LIMIT]",
    .purpose =
        "Find the period and speed of a pattern, or when it dies, within LIMIT generations (" DEFAULT_LIMIT_TEXT ").",
    .examples = "  ndlife identify data/bays-glider.txt\n"
                "  ndlife identify data/gosper-gun.rle --window x=0:3\n",
    .option_groups =
        STEP_OPTIONS | INPUT_OPTIONS | SOUP_OPTIONS | COPY_OPTIONS | PLACE_OPTIONS | WINDOW_OPTIONS | ENGINE_OPTIONS,
    .most_operands = 1,
    .fields = "kind, period, shift, speed, first_generation, last_generation, dims, rule, gave_up",
    .run = identify,
};
