/* --trace: a run's population and bounds as rows of CSV, or its population as a plot. */
#ifndef NDLIFE_CLI_TRACE_H
#define NDLIFE_CLI_TRACE_H

#include "options.h"

struct trace;

/* All of these complain, and do nothing when there is no --trace. */

/* Refuses a path that the run also uses for something else. */
ndlife_status trace_check(const struct options *options);
/* A resumed run keeps the rows up to the world's generation. */
ndlife_status trace_open(ndlife_context *context, const struct options *options, ndlife_world *world, bool is_resumed,
                         struct trace **opened);
uint64_t trace_first_generation(const struct trace *trace, uint64_t otherwise);
/* Adds the world's row, unless it is there already. */
ndlife_status trace_record(struct trace *trace, ndlife_world *world);
/* Completes the file and frees the trace. */
ndlife_status trace_close(struct trace *trace);

#endif
