#include "apps/bench/platform.h"

#include "apps/cli/options/engine_options.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/printable.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static const char *widest_instructions(void) {
    const char *forced = getenv("NDLIFE_SIMD");
    if (forced && *forced) return forced;
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx512f") ? "avx512" : __builtin_cpu_supports("avx2") ? "avx2" : "baseline";
#else
    return "baseline";
#endif
}

static void read_cpu_name(struct host_description *host) {
    COPY_TEXT(host->cpu, "unnamed CPU");
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file) return;
    char line[NAME_BYTES];
    while (fgets(line, sizeof line, file) && sscanf(line, "model name : %255[^\n]", host->cpu) != 1) continue;
    fclose(file);
}

void platform_describe_host(struct platform *platform, const struct options *options) {
    struct host_description *host = &platform->host;
    struct utsname names = {0};
    uname(&names);
    snprintf(host->system, sizeof host->system, "%.64s %.64s %.64s", names.sysname, names.release, names.machine);
    read_cpu_name(host);
    host->instructions = widest_instructions();
    host->threads = options->threads.given ? (unsigned)options->threads.value : ndlife_default_threads();
    platform->was_searched = platform->has_gpu = false;
    platform->device_count = 0;
}

struct search {
    struct platform *platform;
    const char *request, *name; /* null, or what the user asked for and the name of the device that this selects */
    bool all;
};

static bool is_wanted(const struct search *search, const ndlife_device_info *device) {
    uint64_t index;
    if (!search->name) return search->all || device->is_default;
    if (parse_count(search->request, &index)) return index == device->index;
    return !search->platform->device_count && !strcmp(search->name, device->name);
}

#define KEEP_TEXT(field) (COPY_TEXT(kept->field, device->field), kept->info.field = kept->field)

static void keep_device(void *user, const ndlife_device_info *device) {
    struct search *search = user;
    search->platform->has_gpu |= !strcmp(device->type, "gpu");
    if (!is_wanted(search, device) || search->platform->device_count == MOST_DEVICES) return;
    struct device_description *kept = &search->platform->devices[search->platform->device_count++];
    kept->info = *device;
    KEEP_TEXT(name);
    KEEP_TEXT(platform);
    KEEP_TEXT(driver);
    KEEP_TEXT(version);
    KEEP_TEXT(type);
}

/* The library decides which device a name such as "gpu" means, so make a world with it and ask for its device. */
static ndlife_status search_devices(ndlife_context *context, struct search *search, ndlife_world **probe) {
    if (search->request) {
        TRY(ndlife_set_engine(context, "cl-sort"));
        TRY(ndlife_set_device(context, search->request));
        TRY(ndlife_world_new(context, 2, NULL, probe));
        search->name = ndlife_world_device(*probe);
    }
    return ndlife_list_devices(context, keep_device, search);
}

ndlife_status platform_find_devices(struct platform *platform, const struct options *options, bool all) {
    ndlife_context *context = ndlife_context_new();
    if (!context) return out_of_memory();
    ndlife_set_warning(context, print_warning, NULL);
    ndlife_world *probe = NULL;
    platform->was_searched = true;
    struct search search = {.platform = platform, .request = device_wanted(options), .all = all};
    ndlife_status status = explain(context, search_devices(context, &search, &probe));
    ndlife_world_free(probe);
    ndlife_context_free(context);
    return status;
}

void platform_print(const struct platform *platform, FILE *out) {
    const struct host_description *host = &platform->host;
    print_line(out, "ndlife %s on %s", ndlife_version(), host->system);
    print_line(out, "host      %s, %s instructions, %u thread%s", host->cpu, host->instructions, host->threads,
               host->threads == 1 ? "" : "s");
    for (size_t i = 0; i < platform->device_count; i++) {
        const ndlife_device_info *device = &platform->devices[i].info;
        print_line(out, "device %-2u %s (%s)", device->index, device->name, device->type);
        print_line(out, "          %s, driver %s, %s", device->platform, device->driver, device->version);
        fprintf(out, "          %u compute units, %" PRIu64 " MiB of memory, buffers up to %" PRIu64 " MiB\n",
                device->compute_units, device->memory_bytes >> 20, device->max_buffer_bytes >> 20);
    }
}

void platform_report(const struct platform *platform, struct report *report) {
    report_text(report, "version", ndlife_version());
    report_text(report, "system", platform->host.system);
    report_text(report, "cpu", platform->host.cpu);
    report_text(report, "instructions", platform->host.instructions);
    report_value(report, "threads", "%u", platform->host.threads);
    if (!report_list(report, "devices")) return;
    for (size_t i = 0; i < platform->device_count; i++) {
        struct report item = report_item(report, i);
        report_device(&item, &platform->devices[i].info);
        report_end_nested(&item);
    }
    report_end_list(report);
}
