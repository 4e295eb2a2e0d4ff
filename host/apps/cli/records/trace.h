/* --trace: a run's population, bounds and other measures, as rows of CSV or as a plot. */
#ifndef NDLIFE_APPS_CLI_RECORDS_TRACE_H
#define NDLIFE_APPS_CLI_RECORDS_TRACE_H

#include "apps/cli/options/options.h"

/* A list, with an entry for each --trace. */
struct trace;

/* These do nothing when there is no --trace. */

/* Refuses a path that the run also uses for something else. */
ndlife_status trace_check(const struct options *options);
/* A resumed run keeps the rows up to the world's generation. Close the list, whatever this returns. */
ndlife_status trace_open(ndlife_context *context, const struct options *options, ndlife_world *world, bool is_resumed,
                         struct trace **opened);
/* The earliest generation that has a row in any of the traces, or `at_most` if that is less. */
uint64_t trace_first_generation(const struct trace *trace, uint64_t at_most);
/* Whether it records births or deaths. */
bool trace_counts_changes(const struct trace *trace);
/* Adds the world's row, unless it is there already. `before` is the generation before, or null if that is not known. */
ndlife_status trace_record(struct trace *trace, ndlife_world *before, ndlife_world *world);
/* Completes the files, even after a signal, and frees the list. */
ndlife_status trace_close(struct trace *trace);

#endif
