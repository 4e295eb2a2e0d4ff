#include "apps/bench/platform.h"
#include "apps/cli/command.h"
#include "apps/cli/options/engine_options.h"
#include "apps/cli/terminal/printable.h"

enum { MOST_CHECKS = 16 };

struct check {
    char engine[16], shape[8], failure[1024]; /* the last two may be empty */
    double seconds;
};

struct checks {
    bool print_each;
    size_t count;
    struct check at[MOST_CHECKS];
};

static void note_check(void *user, const char *engine, const char *shape, const char *failure, double seconds) {
    struct checks *checks = user;
    if (checks->count == MOST_CHECKS) return;
    struct check *check = &checks->at[checks->count++];
    COPY_TEXT(check->engine, engine);
    COPY_TEXT(check->shape, shape ? shape : "");
    COPY_TEXT(check->failure, failure ? failure : "");
    check->seconds = seconds;
    if (!checks->print_each) return;
    print_line(stdout, "%-9s %s%s %6.2f s  %s%s", engine, shape ? shape : "native   ", shape ? " shape" : "", seconds,
               failure ? "FAILED: " : "ok", check->failure);
    fflush(stdout); /* a driver that hangs or crashes still leaves a report */
}

static void report_checks(const struct checks *checks, struct report *report) {
    if (!report_list(report, "checks")) return;
    for (size_t i = 0; i < checks->count; i++) {
        const struct check *check = &checks->at[i];
        struct report item = report_item(report, i);
        report_text(&item, "engine", check->engine);
        report_text(&item, "shape", *check->shape ? check->shape : NULL);
        report_text(&item, "failure", *check->failure ? check->failure : NULL);
        report_value(&item, "seconds", "%.6f", check->seconds);
        report_end_nested(&item);
    }
    report_end_list(report);
}

static ndlife_status selftest(ndlife_context *context, struct options *options) {
    bool is_native = engine_is_native(options->engine);
    if (is_native && options->device) return REFUSE("the engine '%s' uses no OpenCL device", options->engine);
    struct platform platform;
    platform_describe_host(&platform, options);
    if (!is_native) TRY(platform_find_devices(&platform, options, false));

    struct checks checks = {.print_each = !wants_report(options)};
    if (checks.print_each) {
        platform_print(&platform, stdout);
        puts(is_native || platform.device_count ? ""
                                                : "No OpenCL device was found, so only the cpu engines can run.\n");
        TRY(check_printed(stdout));
    }
    ndlife_status status = ndlife_selftest(context, note_check, &checks);
    if (wants_report(options) && status != NDLIFE_CANCELLED) {
        struct report report = {.out = stdout, .only = options->print};
        platform_report(&platform, &report);
        report_checks(&checks, &report);
        report_value(&report, "passed", "%s", status ? "false" : "true");
        report_end(&report);
    } else if (!status) {
        puts("\nEvery check passed.");
    }
    return explain(context, status);
}

const struct command selftest_command = {
    .name = "selftest",
    .operands = "",
    .purpose = "Run known answers through every engine and kernel shape, and print what a bug report needs.",
    .examples = "  ndlife selftest -e cpu\n",
    .option_groups = ENGINE_OPTIONS,
    .fields = PLATFORM_FIELDS ", checks, passed",
    .run = selftest,
};
