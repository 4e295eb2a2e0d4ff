/* The canonical code of an object: the shortest apgcode of any phase and orientation, and then the first in ASCII. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_CODE_H
#define NDLIFE_ANALYSIS_OBJECTS_CODE_H

#include "analysis/objects/period.h"
#include "analysis/objects/symmetry.h"

struct coder {
    struct symmetries symmetries;
    struct phase start;
    text_list trial, best, columns;
};

void coder_free(struct coder *coder, const struct space *space);

/* Describes the object of which this is a phase. Its code lasts until the coder's next use. */
ndlife_status describe_object(struct coder *coder, struct stepper *stepper, const struct phase *phase,
                              const struct motion *motion, ndlife_object *object);

#endif
