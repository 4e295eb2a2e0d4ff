/* What a bench's table, report and chart call things. */
#include "apps/bench/bench.h"

#include <inttypes.h>

const char *verdict_name(enum verdict verdict) {
    static const char *const verdicts[] = {
        [FINISHED] = "ok",   [TOO_SLOW] = "time limit",     [NOT_RUN] = "not run",    [REFUSED] = "refused",
        [FAILED] = "failed", [NO_MEMORY] = "out of memory", [DISAGREED] = "disagrees"};
    return verdicts[verdict];
}

struct label entrant_label(const struct entrant *entrant) {
    struct label label;
    if (entrant->device)
        snprintf(label.text, sizeof label.text, "%s, %s %u", entrant->engine, entrant->device->info.type,
                 entrant->device->info.index);
    else
        COPY_TEXT(label.text, entrant->engine);
    return label;
}

struct workload_title workload_title(const struct workload *workload) {
    struct workload_title title;
    snprintf(title.text, sizeof title.text, "%s: %.200s in %uD, %" PRIu64 " generation%s", workload->name,
             workload->rule ? workload->rule : "the default rule", workload_dims(workload), workload->generations,
             workload->generations == 1 ? "" : "s");
    return title;
}
