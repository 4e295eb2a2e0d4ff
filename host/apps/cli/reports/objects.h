/* A census's list of objects, as a table, as CSV or in a report. */
#ifndef NDLIFE_APPS_CLI_REPORTS_OBJECTS_H
#define NDLIFE_APPS_CLI_REPORTS_OBJECTS_H

#include "apps/cli/reports/report.h"

struct object_list {
    const ndlife_census *census;
    unsigned dims;
    bool has_seeds; /* it comes from a search */
};

/* The sum of the counts. */
uint64_t objects_total(const ndlife_census *census);

/* Prints nothing for an empty list. */
void print_object_table(FILE *out, const struct object_list *list);
void print_object_csv(FILE *out, const struct object_list *list);
/* The field `objects`. */
void report_objects(struct report *report, const struct object_list *list);

#endif
