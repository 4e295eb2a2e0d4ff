#include "formats/text/axis_key.h"

#include "ndlife.h"
#include "util/axis.h"

int axis_of_key(struct span key) {
    if (span_is_empty(key)) return -1;
    static const char letters[] = NDCELL_AXES;
    const char *letter = strchr(letters, *key.at | ' ');
    if (span_length(key) == 1) return letter ? (int)(letter - letters) : -1;
    for (unsigned axis = LETTERED_AXES; (*key.at | ' ') == 'x' && axis < NDLIFE_MAX_DIMS; axis++)
        if (span_is_among(key, axis_name(axis).text)) return (int)axis;
    return -1;
}
