/* survey: what each of many rules does to soups. Each row is printed when it is known, so an interruption loses none.
 */
#include "apps/cli/command.h"
#include "apps/cli/commands/search.h"
#include "apps/cli/options/start.h"
#include "util/clock.h"
#include "util/label.h"
#include "util/speed.h"

#include <unistd.h>

struct survey {
    ndlife_context *context;
    const struct options *options;
    FILE *list;  /* gathers `rules` */
    char *rules; /* each ends with a null byte */
    size_t bytes, count, done;
    int width; /* of the longest */
    uint64_t soups;
    double started;
    struct report report;
    bool reports_rules;
};

/* ---- The list of rules ---- */

static ndlife_status add_rule(void *user, const char *rule) {
    struct survey *survey = user;
    survey->count++;
    survey->width = MAX(survey->width, (int)MIN(strlen(rule), 40));
    fwrite(rule, strlen(rule) + 1, 1, survey->list);
    return NDLIFE_OK;
}

static ndlife_status list_rules(struct survey *survey) {
    const struct options *options = survey->options;
    unsigned dims = options->dims.given ? (unsigned)options->dims.value : options->soup.axes;
    if (options->rules) return ndlife_read_rules(survey->context, options->rules, dims, add_rule, survey);
    if (options->family) return ndlife_list_family(survey->context, options->family, dims, add_rule, survey);
    TRY(ndlife_rule_check(survey->context, options->rule, MAX(dims, ndlife_rule_dims(options->rule))));
    return add_rule(survey, options->rule);
}

/* Now, and not after hours of the rules before a faulty one. One member stands for a family. */
static ndlife_status check_rules(const struct survey *survey) {
    size_t count = survey->options->family ? 1 : survey->count;
    for (const char *rule = survey->rules; count--; rule += strlen(rule) + 1) {
        ndlife_search_settings settings = start_search_settings(survey->options, rule);
        ndlife_search *search;
        ndlife_status status = ndlife_search_new(survey->context, &settings, &search);
        ndlife_search_free(search);
        if (status) complain("cannot survey %.200s: %s", rule, ndlife_message(survey->context));
        TRY(status);
    }
    return NDLIFE_OK;
}

/* ---- Rows ---- */

struct row {
    const char *given;
    const ndlife_search_summary *summary;
    const ndlife_census *census;
};

/* Starts from an index of 0. Null after the last. */
static const ndlife_object *next_spaceship(const struct row *row, size_t *index) {
    const ndlife_object *object;
    do object = ndlife_census_object(row->census, (*index)++);
    while (object && object->kind != NDLIFE_KIND_SPACESHIP);
    return object;
}

static void print_codes(const struct row *row, const char *quote, const char *separator) {
    const ndlife_object *ship;
    for (size_t index = 0, printed = 0; (ship = next_spaceship(row, &index));)
        printf("%s%s%s%s", printed++ ? separator : "", quote, ship->code, quote);
}

static void report_row(struct report *item, const struct row *row) {
    const ndlife_search_summary *summary = row->summary;
    report_text(item, "rule", summary->settings.rule);
    report_text(item, "given", row->given);
    report_value(item, "dims", "%u", summary->settings.dims);
    report_text(item, "verdict", summary->verdict);
    report_value(item, "growth", "%.6g", summary->growth);
    report_value(item, "generations", "%.6g", summary->generations);
    report_value(item, "soups", "%" PRIu64, summary->soups);
    report_value(item, "died", "%" PRIu64, summary->died.soups);
    report_value(item, "settled", "%" PRIu64, summary->settled.soups);
    report_value(item, "unsettled", "%" PRIu64, summary->unsettled.soups);
    report_value(item, "exploded", "%" PRIu64, summary->exploded.soups);
    report_list(item, "spaceships");
    print_codes(row, "\"", ", ");
    report_end_list(item);
    report_list(item, "finds");
    const ndlife_object *ship;
    for (size_t index = 0, printed = 0; (ship = next_spaceship(row, &index));) {
        struct report find = report_item(item, printed++);
        report_text(&find, "code", ship->code);
        report_text(&find, "speed", speed_of(ship->shift, ship->period, summary->settings.dims).text);
        report_value(&find, "period", "%" PRIu64, ship->period);
        report_value(&find, "population", "%" PRIu64, ship->population);
        report_value(&find, "count", "%" PRIu64, ship->count);
        report_value(&find, "seed", "%" PRIu64, ship->seed);
        report_end_nested(&find);
    }
    report_end_list(item);
    report_end_nested(item);
}

static void print_csv_row(const struct row *row) {
    const ndlife_search_summary *summary = row->summary;
    const char *quote = strchr(summary->settings.rule, ',') ? "\"" : "";
    printf("%s%s%s,%s,%.6g,%.6g,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",", quote,
           summary->settings.rule, quote, summary->verdict, summary->growth, summary->generations, summary->soups,
           summary->died.soups, summary->settled.soups, summary->unsettled.soups, summary->exploded.soups);
    print_codes(row, "", " ");
    putchar('\n');
}

static void print_table_row(const struct row *row, int width) {
    const ndlife_search_summary *summary = row->summary;
    int used = printf("%-*s  %-8s  %8.2f  %11.1f  %8" PRIu64 "  %8" PRIu64 "  %9" PRIu64, width, row->given,
                      summary->verdict, summary->growth, summary->generations, summary->soups, summary->exploded.soups,
                      summary->unsettled.soups);
    const ndlife_object *ship;
    for (size_t index = 0, printed = 0; (ship = next_spaceship(row, &index));) {
        if (printed++) printf("\n%*s", used, "");
        printf("  %s (%s, seed %" PRIu64 ")", ship->code,
               speed_of(ship->shift, ship->period, summary->settings.dims).text, ship->seed);
    }
    putchar('\n');
}

static void print_heading(struct survey *survey) {
    if (wants_report(survey->options))
        survey->reports_rules = report_list(&survey->report, "rules");
    else if (survey->options->csv)
        puts("rule,verdict,growth,generations,soups,died,settled,unsettled,exploded,spaceships");
    else
        printf("%-*s  verdict     growth  generations     soups  exploded  unsettled  spaceships\n", survey->width,
               "rule");
}

static void print_row(struct survey *survey, const struct row *row) {
    if (survey->reports_rules) {
        struct report item = report_item(&survey->report, survey->done);
        report_row(&item, row);
    } else if (survey->options->csv) {
        print_csv_row(row);
    } else if (!wants_report(survey->options)) {
        print_table_row(row, survey->width);
    }
}

/* ---- Screening ---- */

static void show_progress(void *user, uint64_t soups, uint64_t objects) {
    (void)objects;
    const struct survey *survey = user;
    double each = (double)(survey->options->seeds.last - survey->options->seeds.first) + 1;
    double rate = (double)(survey->soups + soups) / (clock_seconds() - survey->started);
    progress_draw(((double)survey->done + (double)soups / each) / (double)survey->count, "rule %zu of %zu  %s soups/s",
                  survey->done + 1, survey->count, label_of_amount(rate).text);
}

static ndlife_status screen_rule(struct survey *survey, const char *rule) {
    const struct options *options = survey->options;
    ndlife_search_settings settings = start_search_settings(options, rule);
    ndlife_search *search;
    ndlife_census *census = NULL;
    ndlife_set_progress(survey->context, show_progress, survey);
    ndlife_status status = ndlife_search_new(survey->context, &settings, &search);
    if (!status) status = ndlife_search_screen(search, options->seeds.first, options->seeds.last);
    if (!status) status = ndlife_search_census(search, &census);
    if (isatty(STDOUT_FILENO)) progress_end(survey->context);
    if (status) {
        complain("%s: %s; %zu of %zu rules were finished", rule, ndlife_message(survey->context), survey->done,
                 survey->count);
    } else {
        struct row row = {rule, ndlife_search_summarise(search), census};
        print_row(survey, &row);
        survey->soups += row.summary->soups;
        survey->done++;
    }
    ndlife_census_free(census);
    ndlife_search_free(search);
    return status ? status : check_printed(stdout);
}

static ndlife_status screen_rules(struct survey *survey) {
    ndlife_status status = NDLIFE_OK;
    survey->started = clock_seconds();
    print_heading(survey);
    for (const char *rule = survey->rules; !status && survey->done < survey->count; rule += strlen(rule) + 1)
        status = screen_rule(survey, rule);
    progress_end(survey->context);
    if (!wants_report(survey->options)) return status;
    if (survey->reports_rules) report_end_list(&survey->report);
    report_value(&survey->report, "count", "%zu", survey->done);
    report_value(&survey->report, "soups", "%" PRIu64, survey->soups);
    report_end(&survey->report);
    return status;
}

static ndlife_status run_survey(ndlife_context *context, struct options *options) {
    if ((options->rules != NULL) + (options->family != NULL) + (options->rule != NULL) != 1)
        return REFUSE("survey needs just one of --rules FILE, --family F and --rule RULE");
    TRY(check_soup_options(options, "survey"));
    struct survey survey = {.context = context,
                            .options = options,
                            .width = (int)strlen("rule"),
                            .report = {.out = stdout, .only = options->print}};
    survey.list = open_memstream(&survey.rules, &survey.bytes);
    if (!survey.list) return out_of_memory();
    ndlife_status status = explain(context, list_rules(&survey));
    bool is_short = ferror(survey.list);
    if ((fclose(survey.list) || is_short) && !status) status = out_of_memory();
    if (!status) status = check_rules(&survey);
    if (!status) status = screen_rules(&survey);
    free(survey.rules);
    return status;
}

const struct command survey_command = {
    .name = "survey",
    .operands = " (--rules FILE | --family F) --soup SIZE --seeds A:B",
    .purpose = "Screen many rules: whether soups die, settle or explode in each, and the spaceships that they leave.",
    .examples = "  ndlife survey --family intervals:B5-6/S4-7 --soup 8x8x8 --density 0.25 --seeds 1:20\n",
    .option_groups = RULE_OPTIONS | SOUP_OPTIONS | SEARCH_OPTIONS | SURVEY_OPTIONS | ENGINE_OPTIONS | CSV_OPTIONS,
    .fields = "rules, count, soups",
    .run = run_survey,
};
