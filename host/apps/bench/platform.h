/* The host and its OpenCL devices, as a benchmark or a bug report names them. */
#ifndef NDLIFE_APPS_BENCH_PLATFORM_H
#define NDLIFE_APPS_BENCH_PLATFORM_H

#include "apps/cli/reports/report.h"

enum { MOST_DEVICES = 64, NAME_BYTES = 256 };

#define COPY_TEXT(array, text) snprintf(array, sizeof(array), "%s", text)

struct host_description {
    char system[NAME_BYTES], cpu[NAME_BYTES];
    const char *instructions; /* the widest set that the native engines may use */
    unsigned threads;
};

struct device_description {
    ndlife_device_info info; /* its strings point into the arrays below */
    char name[NAME_BYTES], platform[NAME_BYTES], driver[NAME_BYTES], version[NAME_BYTES], type[16];
};

struct platform {
    struct host_description host;
    bool was_searched, has_gpu; /* for OpenCL devices; the GPU need not be among those listed */
    size_t device_count;
    struct device_description devices[MOST_DEVICES];
};

/* Describes the host, and lists no device. */
void platform_describe_host(struct platform *platform, const struct options *options);
/* Lists the one device that the options name; if they name none, all devices or just the default. */
ndlife_status platform_find_devices(struct platform *platform, const struct options *options, bool all);

void platform_print(const struct platform *platform, FILE *out);
#define PLATFORM_FIELDS "version, system, cpu, instructions, threads, devices"
void platform_report(const struct platform *platform, struct report *report);

#endif
