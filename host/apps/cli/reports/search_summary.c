#include "apps/cli/reports/search_summary.h"

#include "apps/cli/reports/objects.h"
#include "apps/cli/terminal/console.h"
#include "util/label.h"

enum { MOST_LISTED_RANGES = 8 };

static void print_fate(const char *name, ndlife_fate fate, bool has_sample) {
    printf("%-12s%" PRIu64, name, fate.soups);
    if (fate.soups && has_sample) printf(", such as seed %" PRIu64, fate.seed);
    putchar('\n');
}

static void print_heading(const ndlife_search_summary *summary, uint64_t objects, double soups_a_second) {
    const ndlife_search_settings *settings = &summary->settings;
    printf("rule        %s in %uD\nsoup        ", summary->rule_with_ranges, settings->dims);
    for (unsigned axis = 0; axis < settings->axes; axis++) printf("%s%" PRIu64, axis ? "x" : "", settings->size[axis]);
    printf(" at density %g, symmetry %s\nseeds       ", settings->density, settings->symmetry);
    for (size_t i = 0; i < MIN(summary->seed_ranges, MOST_LISTED_RANGES); i++)
        printf("%s%" PRIu64 ":%" PRIu64, i ? ", " : "", summary->seeds[2 * i], summary->seeds[2 * i + 1]);
    if (summary->seed_ranges > MOST_LISTED_RANGES)
        printf(" and %zu more ranges", summary->seed_ranges - MOST_LISTED_RANGES);
    printf("\nsoups       %" PRIu64, summary->soups);
    if (soups_a_second > 0) printf(", at %s a second", label_of_amount(soups_a_second).text);
    putchar('\n');
    print_fate("died", summary->died, false);
    print_fate("unsettled", summary->unsettled, true);
    print_fate("exploded", summary->exploded, true);
    printf("objects     %" PRIu64 ", or %.4g a soup\n%s", objects, (double)objects / (double)MAX(summary->soups, 1),
           objects ? "\n" : "");
}

/* The CSV has a row only for each object. */
static void warn_of_fate(const char *what, ndlife_fate fate) {
    if (fate.soups)
        complain("warning: %" PRIu64 " of the soups %s, such as seed %" PRIu64, fate.soups, what, fate.seed);
}

static ndlife_status print_bytes(void *out, const void *bytes, size_t size) {
    fwrite(bytes, 1, size, out); /* the program checks the stream at its end */
    return NDLIFE_OK;
}

ndlife_status print_search(ndlife_context *context, const struct options *options, ndlife_search *search,
                           double soups_a_second) {
    if (wants_report(options))
        return explain(context, ndlife_search_save_to(search, options->print, print_bytes, stdout));
    const ndlife_search_summary *summary = ndlife_search_summarise(search);
    ndlife_census *census;
    TRY_LIBRARY(context, ndlife_search_census(search, &census));
    struct object_list list = {.census = census, .dims = summary->settings.dims, .has_seeds = true};
    if (options->csv) {
        warn_of_fate("did not settle", summary->unsettled);
        warn_of_fate("exploded", summary->exploded);
        print_object_csv(stdout, &list);
    } else {
        print_heading(summary, objects_total(census), soups_a_second);
        print_object_table(stdout, &list);
    }
    ndlife_census_free(census);
    return NDLIFE_OK;
}
