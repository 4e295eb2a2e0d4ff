#include "apps/cli/reports/profile.h"

#include "apps/cli/terminal/console.h"
#include "util/label.h"

#include <inttypes.h>

#define LEAST_RATED_SECONDS 5e-5

static void keep_stage(void *user, const ndlife_stage_info *stage) {
    struct profile *profile = user;
    if (profile->stage_count == MOST_STAGES) return;
    struct stage_total *total = &profile->stages[profile->stage_count++];
    *total = (struct stage_total){.seconds = stage->seconds, .launches = stage->launches, .bytes = stage->bytes};
    snprintf(total->name, sizeof total->name, "%s", stage->name);
}

ndlife_status profile_begin(ndlife_context *context) {
    return ndlife_take_profile(context, NULL, NULL, NULL);
}

ndlife_status profile_end(ndlife_context *context, uint64_t generations, double wall_seconds, struct profile *profile) {
    *profile =
        (struct profile){.generations = generations, .wall_seconds = wall_seconds, .copy_rate = profile->copy_rate};
    TRY(ndlife_take_profile(context, keep_stage, profile, &profile->host_waits));
    if (!profile->stage_count || profile->copy_rate > 0) return NDLIFE_OK;
    /* If no memory is left for timing the copy, report the profile without it. */
    ndlife_status status = ndlife_measure_copy(context, &profile->copy_rate);
    if (status) profile->copy_rate = 0;
    return status == NDLIFE_OUT_OF_MEMORY ? NDLIFE_OK : status;
}

void profile_count_transfers(const ndlife_context *context, struct profile *profile) {
    ndlife_transferred_bytes(context, &profile->uploaded_bytes, &profile->downloaded_bytes);
    profile->has_transfers = true;
}

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static struct stage_total all_stages(const struct profile *profile) {
    struct stage_total all = {.name = "all stages"};
    for (size_t i = 0; i < profile->stage_count; i++) {
        all.seconds += profile->stages[i].seconds;
        all.launches += profile->stages[i].launches;
        all.bytes += profile->stages[i].bytes;
    }
    return all;
}

static double per_generation(const struct profile *profile, uint64_t count) {
    return ratio((double)count, (double)profile->generations);
}

/* 0 for a stage so short that its time is mostly the timer's noise. */
static double bandwidth(const struct stage_total *stage) {
    return stage->seconds >= LEAST_RATED_SECONDS ? (double)stage->bytes / stage->seconds : 0;
}

static void print_stage(const struct profile *profile, const struct stage_total *stage, FILE *out) {
    double rate = bandwidth(stage);
    fprintf(out, "    %-15s %10.3f %6.1f%% %13.2f", stage->name, stage->seconds * 1e3,
            100 * ratio(stage->seconds, all_stages(profile).seconds), per_generation(profile, stage->launches));
    if (rate > 0) fprintf(out, " %9.2f", rate / 1e9);
    if (rate > 0 && profile->copy_rate > 0) fprintf(out, " %7.0f%%", 100 * rate / profile->copy_rate);
    fputc('\n', out);
}

void profile_print(const struct profile *profile, FILE *out) {
    if (!profile->stage_count) {
        fputs("    no stage ran on an OpenCL device; the native engines have no profile\n", out);
        return;
    }
    struct stage_total all = all_stages(profile);
    fprintf(out, "    %-15s %10s %7s %13s %9s %8s\n", "stage", "ms", "share", "launches/gen", "GB/s", "of copy");
    for (size_t i = 0; i < profile->stage_count; i++) print_stage(profile, &profile->stages[i], out);
    print_stage(profile, &all, out);
    fprintf(out, "    device busy for %.0f%% of the step; %.3g host waits a generation; ",
            100 * ratio(all.seconds, profile->wall_seconds), per_generation(profile, profile->host_waits));
    if (profile->copy_rate > 0)
        fprintf(out, "a device copy moves %.2f GB/s\n", profile->copy_rate / 1e9);
    else
        fputs("no memory was left to time a device copy\n", out);
    if (profile->has_transfers)
        fprintf(out, "    the whole run uploaded %s to the device and downloaded %s\n",
                label_of_bytes((double)profile->uploaded_bytes).text,
                label_of_bytes((double)profile->downloaded_bytes).text);
}

static void report_rate(struct report *report, const char *name, double rate) {
    report_value(report, name, rate > 0 ? "%.0f" : "null", rate);
}

static void report_stage(const struct profile *profile, const struct stage_total *stage, struct report report) {
    report_text(&report, "name", stage->name);
    report_value(&report, "seconds", "%.9f", stage->seconds);
    report_value(&report, "share", "%.4f", ratio(stage->seconds, all_stages(profile).seconds));
    report_value(&report, "launches", "%" PRIu64, stage->launches);
    report_value(&report, "bytes", "%" PRIu64, stage->bytes);
    report_rate(&report, "bytes_per_second", bandwidth(stage));
    report_end_nested(&report);
}

void profile_report(const struct profile *profile, struct report *report) {
    if (!report_field(report, "profile")) return;
    if (!profile->stage_count) {
        fputs("null", report->out);
        return;
    }
    struct stage_total all = all_stages(profile);
    struct report inner = {.out = report->out};
    report_value(&inner, "seconds", "%.9f", profile->wall_seconds);
    report_value(&inner, "device_seconds", "%.9f", all.seconds);
    report_value(&inner, "launches_per_generation", "%.6g", per_generation(profile, all.launches));
    report_value(&inner, "host_waits_per_generation", "%.6g", per_generation(profile, profile->host_waits));
    report_rate(&inner, "copy_bytes_per_second", profile->copy_rate);
    if (profile->has_transfers) {
        report_value(&inner, "uploaded_bytes", "%" PRIu64, profile->uploaded_bytes);
        report_value(&inner, "downloaded_bytes", "%" PRIu64, profile->downloaded_bytes);
    }
    report_list(&inner, "stages");
    for (size_t i = 0; i < profile->stage_count; i++)
        report_stage(profile, &profile->stages[i], report_item(&inner, i));
    report_end_list(&inner);
    report_end_nested(&inner);
}
