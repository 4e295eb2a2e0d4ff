/* Where a step's time on the device went, as a table or as JSON. */
#ifndef NDLIFE_APPS_CLI_REPORTS_PROFILE_H
#define NDLIFE_APPS_CLI_REPORTS_PROFILE_H

#include "apps/cli/reports/report.h"

enum { MOST_STAGES = 32 };

/* Starts zeroed. */
struct profile {
    size_t stage_count;
    struct stage_total {
        char name[32];
        double seconds;
        uint64_t launches, bytes;
    } stages[MOST_STAGES];
    uint64_t generations, host_waits;
    double wall_seconds;
    double copy_rate; /* bytes a second; measured by profile_end while it is 0 */

    bool has_transfers; /* set by profile_count_transfers */
    uint64_t uploaded_bytes, downloaded_bytes;
};

/* Call these before and after a step, with ndlife_set_profiling on. They print no error. */
ndlife_status profile_begin(ndlife_context *context);
ndlife_status profile_end(ndlife_context *context, uint64_t generations, double wall_seconds, struct profile *profile);
/* Adds the bytes that have moved between host and device since the context was made. Call it after the last query. */
void profile_count_transfers(const ndlife_context *context, struct profile *profile);

void profile_print(const struct profile *profile, FILE *out);
/* Adds the field "profile", which is null if nothing ran on a device. */
void profile_report(const struct profile *profile, struct report *report);

#endif
