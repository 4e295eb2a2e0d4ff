#include "formats/text/golly.h"

void warn_if_beyond_golly(struct stream *stream, const struct pattern *pattern) {
    const int64_t *min = pattern->summary.bounds.min, *max = pattern->summary.bounds.max;
    bool fits = true;
    for (unsigned axis = 0; axis < 2 && pattern->summary.population; axis++)
        fits &= min[axis] >= INT32_MIN && max[axis] <= INT32_MAX && max[axis] - min[axis] < INT32_MAX;
    if (!fits)
        context_warn(stream->context, "%s: Golly misreads a pattern that passes 32-bit coordinates", stream->name);
}
