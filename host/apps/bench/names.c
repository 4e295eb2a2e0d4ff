/* What a bench's table, report and chart call things. */
#include "apps/bench/bench.h"

#include <inttypes.h>

const char *status_name(enum result_status status) {
    static const char *const status_names[] = {
        [FINISHED] = "ok",   [TOO_SLOW] = "time limit",     [NOT_RUN] = "not run",    [REFUSED] = "refused",
        [FAILED] = "failed", [NO_MEMORY] = "out of memory", [DISAGREED] = "disagrees"};
    return status_names[status];
}

struct label candidate_label(const struct candidate *candidate) {
    struct label label = {""};
    if (candidate->device)
        label_add(&label, "%s, %s %u", candidate->engine, candidate->device->info.type, candidate->device->info.index);
    else
        COPY_TEXT(label.text, candidate->engine);
    return label;
}

struct workload_title workload_title(const struct workload *workload) {
    struct workload_title title;
    snprintf(title.text, sizeof title.text, "%s: %.200s in %uD, %" PRIu64 " generation%s", workload->name,
             workload->rule ? workload->rule : "the default rule", workload_dims(workload), workload->generations,
             workload->generations == 1 ? "" : "s");
    return title;
}
