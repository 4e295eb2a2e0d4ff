/* A command's result as one JSON object, or as the one bare field that --print asks for. */
#ifndef NDLIFE_APPS_CLI_REPORTS_REPORT_H
#define NDLIFE_APPS_CLI_REPORTS_REPORT_H

#include "apps/cli/options/options.h"

/* Initialise as {.out = out, .only = options->print}. */
struct report {
    FILE *out;
    const char *only;
    bool has_fields;
};

static inline bool wants_report(const struct options *options) {
    return options->json || options->print;
}

/* Begins a field. If it returns true, the caller prints the value. */
bool report_field(struct report *report, const char *name);
/* A number or a literal. */
__attribute__((format(printf, 3, 4))) void report_value(struct report *report, const char *name, const char *format,
                                                        ...);
/* A null pointer gives null. Any bytes give valid JSON: those that are not UTF-8 become U+FFFD. */
void report_text(struct report *report, const char *name, const char *text);
void report_cell(struct report *report, const char *name, const int64_t *cell, unsigned dims);
/* The fields that describe a device. */
void report_device(struct report *report, const ndlife_device_info *device);
/* Begins a list of objects. If it returns true, the caller fills and ends each item, and then ends the list. */
bool report_list(struct report *report, const char *name);
struct report report_item(const struct report *list, size_t index);
void report_end_list(struct report *report);
/* Ends the object; the outermost one also ends the line. */
void report_end_nested(struct report *report);
void report_end(struct report *report);

#endif
