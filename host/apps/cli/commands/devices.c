#include "apps/cli/command.h"
#include "apps/cli/terminal/printable.h"

#include <inttypes.h>
#include <stdlib.h>

/* The list is gathered first, so that a failure part way prints no half of an object. */
struct listing {
    FILE *text;
    unsigned count;
};

static void list_as_json(void *user, const ndlife_device_info *device) {
    struct listing *listing = user;
    struct report report = {.out = listing->text};
    if (listing->count++) fputs(", ", listing->text);
    report_device(&report, device);
    report_end_nested(&report);
}

static void list_plainly(void *user, const ndlife_device_info *device) {
    struct listing *listing = user;
    listing->count++;
    print_line(listing->text, "%u  %s%s", device->index, device->name, device->is_default ? " (default)" : "");
    fprintf(listing->text, "   %s, %u compute units, %.1f GiB of memory, buffers up to %.1f GiB\n", device->type,
            device->compute_units, (double)device->memory_bytes / 0x1p30, (double)device->max_buffer_bytes / 0x1p30);
    print_line(listing->text, "   %s, driver %s", device->platform, device->driver);
}

static void print_listing(const char *text, unsigned count, const struct options *options) {
    if (wants_report(options)) {
        struct report report = {.out = stdout, .only = options->print};
        report_value(&report, "count", "%u", count);
        report_value(&report, "devices", "[%s]", text);
        report_end(&report);
    } else if (count) {
        fputs(text, stdout);
    } else {
        puts("No OpenCL device was found; the cpu engines need none.\n"
             "Install your GPU's OpenCL driver, or pocl-opencl-icd to run OpenCL on the CPU.");
    }
}

static ndlife_status list_devices(ndlife_context *context, struct options *options) {
    char *text = NULL;
    size_t length;
    struct listing listing = {.text = open_memstream(&text, &length)};
    ndlife_device_fn *visit = wants_report(options) ? list_as_json : list_plainly;
    ndlife_status status = listing.text ? explain(context, ndlife_list_devices(context, visit, &listing)) : NDLIFE_OK;
    if (!listing.text || fclose(listing.text)) status = out_of_memory();
    if (!status) print_listing(text, listing.count, options);
    free(text);
    return status;
}

const struct command devices_command = {
    .name = "devices",
    .operands = "",
    .purpose = "List the OpenCL devices, with the indexes that --device takes.",
    .examples = "  ndlife devices --json\n",
    .fields = "count, devices",
    .run = list_devices,
};
