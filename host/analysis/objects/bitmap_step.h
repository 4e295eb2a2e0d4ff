/* Steps a phase 64 cells at a time, under a rule that counts the Moore neighbours of range 1. */
#ifndef NDLIFE_ANALYSIS_OBJECTS_BITMAP_STEP_H
#define NDLIFE_ANALYSIS_OBJECTS_BITMAP_STEP_H

#include "analysis/objects/phase.h"

/* Whether it can, and the cells are dense enough for that to be the faster way. */
bool bitmap_step_suits(const struct space *space, const struct phase *phase);
ndlife_status bitmap_step(struct space *space, const struct phase *phase, word_list *scratch, struct phase *next);

#endif
