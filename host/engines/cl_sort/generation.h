/* One generation on the device: emit, sort, count, apply the rule and compact, a batch of key ranges at a time. */
#ifndef NDLIFE_ENGINES_CL_SORT_GENERATION_H
#define NDLIFE_ENGINES_CL_SORT_GENERATION_H

#include "engines/cl_sort/pipeline.h"

/* Allocates ahead what the next cl_sort_generation would. */
ndlife_status cl_sort_reserve(struct pipeline *pipeline, const struct live_array *cells, struct live_array *next);
/* Replaces `next` with the generation after `cells`, which must hold one and is only read. The last of the work may
 * still be queued. */
ndlife_status cl_sort_generation(struct pipeline *pipeline, const struct live_array *cells, struct live_array *next);

#endif
