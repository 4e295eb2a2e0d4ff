#include "apps/cli/reports/report.h"

#include "apps/cli/terminal/printable.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

bool report_field(struct report *report, const char *name) {
    if (report->only) return !strcmp(report->only, name);
    fprintf(report->out, "%s\"%s\": ", report->has_fields ? ", " : "{", name);
    report->has_fields = true;
    return true;
}

void report_value(struct report *report, const char *name, const char *format, ...) {
    if (!report_field(report, name)) return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(report->out, format, arguments);
    va_end(arguments);
}

static void print_json_string(FILE *out, const char *text) {
    fputc('"', out);
    for (struct character next; *text; text += next.bytes) {
        next = character_at(text);
        if (*text == '"' || *text == '\\') fputc('\\', out);
        if (next.is_printable)
            fwrite(text, 1, next.bytes, out);
        else
            fprintf(out, "\\u%04" PRIx32, next.code);
    }
    fputc('"', out);
}

void report_text(struct report *report, const char *name, const char *text) {
    if (!report_field(report, name)) return;
    if (!text)
        fputs("null", report->out);
    else if (report->only)
        print_text(report->out, text);
    else
        print_json_string(report->out, text);
}

void report_cell(struct report *report, const char *name, const int64_t *cell, unsigned dims) {
    if (!report_field(report, name)) return;
    for (unsigned axis = 0; cell && axis < dims; axis++)
        fprintf(report->out, "%s%" PRId64, axis ? ", " : "[", cell[axis]);
    fputs(cell ? "]" : "null", report->out);
}

void report_device(struct report *report, const ndlife_device_info *device) {
    report_value(report, "index", "%u", device->index);
    report_text(report, "name", device->name);
    report_text(report, "type", device->type);
    report_text(report, "platform", device->platform);
    report_text(report, "driver", device->driver);
    report_text(report, "version", device->version);
    report_value(report, "compute_units", "%u", device->compute_units);
    report_value(report, "memory_bytes", "%" PRIu64, device->memory_bytes);
    report_value(report, "max_buffer_bytes", "%" PRIu64, device->max_buffer_bytes);
    report_value(report, "default", "%s", device->is_default ? "true" : "false");
}

bool report_list(struct report *report, const char *name) {
    if (!report_field(report, name)) return false;
    fputc('[', report->out);
    return true;
}

struct report report_item(const struct report *list, size_t index) {
    if (index) fputs(", ", list->out);
    return (struct report){.out = list->out};
}

void report_end_list(struct report *report) {
    fputc(']', report->out);
}

void report_end_nested(struct report *report) {
    if (!report->only) fputc('}', report->out);
}

void report_end(struct report *report) {
    report_end_nested(report);
    fputc('\n', report->out);
}
