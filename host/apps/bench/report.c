/* The results of a bench as JSON or CSV, from one list of fields. */
#include "apps/bench/bench.h"
#include "apps/cli/terminal/printable.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

/* Where a result's fields go: into `json`, or if that is null, into a line of CSV. */
struct row {
    struct report *json;
    bool is_heading, has_fields;
};

/* A spreadsheet would evaluate such a cell, even in quotes. Some trim it first. */
static bool looks_like_a_formula(const char *text) {
    return strspn(text, "\t\r") || strspn(text + strspn(text, " \t\r\n"), "=+-@");
}

static void print_csv_text(const char *text) {
    bool needs_quotes = strpbrk(text, ",;\"\t\r\n"); /* spreadsheets may split at semicolons and tabs too */
    if (needs_quotes) putchar('"');
    if (looks_like_a_formula(text)) putchar('\'');
    for (struct character next; *text; text += next.bytes) {
        next = character_at(text);
        if (*text == '"') putchar('"');
        if (next.is_printable || strchr("\t\r\n", *text))
            fwrite(text, 1, next.bytes, stdout);
        else
            putchar('?');
    }
    if (needs_quotes) putchar('"');
}

/* A null pointer gives null, or an empty column. */
static void put_text(struct row *row, const char *name, const char *text) {
    if (row->json) {
        report_text(row->json, name, text);
        return;
    }
    if (row->has_fields) putchar(',');
    row->has_fields = true;
    print_csv_text(row->is_heading ? name : text ? text : "");
}

__attribute__((format(printf, 4, 5))) static void put_number(struct row *row, const char *name, bool is_known,
                                                             const char *format, ...) {
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (row->json && is_known)
        report_value(row->json, name, "%s", text);
    else
        put_text(row, name, is_known ? text : NULL);
}

static void put_candidate(struct row *row, const struct bench *bench, const struct candidate *candidate) {
    const ndlife_device_info *device = candidate->device ? &candidate->device->info : NULL;
    put_text(row, "engine", candidate->engine);
    put_text(row, "device", device ? device->name : bench->platform.host.cpu);
    put_number(row, "device_index", device, "%u", device ? device->index : 0);
    put_text(row, "device_type", device ? device->type : "cpu");
    put_text(row, "platform", device ? device->platform : NULL);
    put_text(row, "driver", device ? device->driver : NULL);
}

static void put_times(struct row *row, const struct result *result) {
    bool finished = result->status == FINISHED;
    put_number(row, "runs", true, "%u", result->runs);
    put_number(row, "seconds", finished, "%.9f", result->median);
    put_number(row, "min_seconds", finished, "%.9f", result->least);
    put_number(row, "max_seconds", finished, "%.9f", result->most);
    put_number(row, "load_seconds", finished, "%.9f", result->load);
    put_number(row, "setup_seconds", finished, "%.9f", result->setup);
    put_number(row, "first_setup_seconds", finished, "%.9f", result->first_setup);
    put_number(row, "read_back_seconds", finished, "%.9f", result->read_back);
}

static void put_speed_up(struct row *row, const char *name, struct speed_up speed_up) {
    struct label bound_name = {""};
    label_add(&bound_name, "%s_at_least", name);
    put_number(row, name, speed_up.factor > 0 && !speed_up.is_lower_bound, "%.6g", speed_up.factor);
    put_number(row, bound_name.text, speed_up.factor > 0 && speed_up.is_lower_bound, "%.6g", speed_up.factor);
}

static void put_result(struct row *row, const struct bench *bench, size_t index, size_t candidate) {
    const struct workload *workload = &bench->workloads[index];
    const struct result *result = result_of(bench, index, candidate);
    bool finished = result->status == FINISHED, has_cells = finished || result->status == DISAGREED;
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, result->digest);
    put_text(row, "workload", workload->name);
    put_number(row, "dims", true, "%u", workload_dims(workload));
    put_text(row, "rule", workload->rule);
    put_number(row, "generations", true, "%" PRIu64, workload->generations);
    put_candidate(row, bench, &bench->candidates[candidate]);
    put_text(row, "version", ndlife_version());
    put_number(row, "threads", true, "%u", bench->platform.host.threads);
    put_text(row, "status", status_name(result->status));
    put_times(row, result);
    put_number(row, "cell_generations", workload->is_counted, "%.0f", workload->cell_generations);
    put_number(row, "live_cells_per_second", finished && result->median > 0, "%.0f",
               finished ? rate_of(bench, index, candidate) : 0);
    put_speed_up(row, "speedup_over_cpu_hash", speed_up_of(bench, index, candidate, OVER_HASH));
    put_speed_up(row, "speedup_over_native", speed_up_of(bench, index, candidate, OVER_FASTEST_NATIVE));
    put_number(row, "peak_bytes", finished, "%" PRIu64, result->peak_bytes);
    put_number(row, "start_population", workload->is_counted, "%" PRIu64, workload->first_population);
    put_number(row, "population", has_cells, "%" PRIu64, result->population);
    put_text(row, "digest", has_cells ? digest : NULL);
    put_text(row, "note", finished ? NULL : result->note);
    put_text(row, "twin", bench->candidates[candidate].twin);
    put_speed_up(row, "speedup_over_twin", speed_up_of(bench, index, candidate, OVER_TWIN));
    put_number(row, "noisy", finished, "%s", is_noisy(result) ? "true" : "false");
}

static void print_csv_heading(const struct bench *bench) {
    put_result(&(struct row){.is_heading = true}, bench, 0, 0);
    putchar('\n');
}

static void print_csv_rows(const struct bench *bench, size_t workload) {
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++) {
        put_result(&(struct row){0}, bench, workload, candidate);
        putchar('\n');
    }
}

static void report_results(const struct bench *bench, struct report *report) {
    if (!report_list(report, "results")) return;
    for (size_t i = 0; i < bench->workload_count * bench->candidate_count; i++) {
        struct report item = report_item(report, i);
        put_result(&(struct row){.json = &item}, bench, i / bench->candidate_count, i % bench->candidate_count);
        if (bench->options->profile) profile_report(&bench->results[i].profile, &item);
        report_end_nested(&item);
    }
    report_end_list(report);
}

static void report_crossovers(const struct bench *bench, struct report *report) {
    if (!report_list(report, "crossovers")) return;
    for (size_t candidate = 0, count = 0; candidate < bench->candidate_count && bench->options->sweep; candidate++) {
        if (!bench->candidates[candidate].device) continue;
        struct report item = report_item(report, count++);
        struct row row = {.json = &item};
        put_candidate(&row, bench, &bench->candidates[candidate]);
        for (enum baseline baseline = OVER_HASH; baseline <= OVER_FASTEST_NATIVE; baseline++) {
            struct crossover crossover = crossover_of(bench, candidate, baseline);
            put_number(&row, baseline == OVER_HASH ? "overtakes_cpu_hash_from" : "overtakes_native_from",
                       crossover.overtakes, "%" PRIu64, crossover.population);
        }
        report_end_nested(&item);
    }
    report_end_list(report);
}

static void report_answers(const struct bench *bench, struct report *report) {
    if (!report_list(report, "answers")) return;
    for (size_t workload = 0; workload < bench->workload_count; workload++) {
        struct report item = report_item(report, workload);
        report_text(&item, "workload", bench->workloads[workload].name);
        report_text(&item, "answer", workload_answer(bench, workload).text);
        report_end_nested(&item);
    }
    report_end_list(report);
}

static void print_json(const struct bench *bench) {
    struct report report = {.out = stdout, .only = bench->options->print};
    platform_report(&bench->platform, &report);
    report_results(bench, &report);
    report_crossovers(bench, &report);
    report_answers(bench, &report);
    put_number(&(struct row){.json = &report}, "gpu_found", bench->platform.was_searched, "%s",
               bench->platform.has_gpu ? "true" : "false");
    report_value(&report, "agree", "%s", count_results(bench, DISAGREED) ? "false" : "true");
    report_end(&report);
}

const struct bench_format bench_csv = {.begin = print_csv_heading, .workload = print_csv_rows};
const struct bench_format bench_json = {.end = print_json};
