/* Loading and saving pattern files, for the tests of the formats. */
#ifndef NDLIFE_TESTS_PATTERNS_H
#define NDLIFE_TESTS_PATTERNS_H

#include "support/scratch.h"

/* Cells are spelled "1 0;2 1", in output order. */
void assert_cells(ndlife_context *context, ndlife_world *world, const char *expected);
ndlife_world *load(ndlife_context *context, const char *path);
/* Of the file called "in". */
void assert_loads_as(ndlife_context *context, const char *cells);
void assert_refused(ndlife_context *context, const char *path, const char *words);

ndlife_status save_box(ndlife_context *context, ndlife_world *world, const char *path, const int64_t *min,
                       const int64_t *max);
ndlife_status save(ndlife_context *context, ndlife_world *world, const char *path);

/* An ndlife_warning_fn that keeps the latest in a buffer of this size. */
enum { LONGEST_WARNING = 256 };
void note_warning(void *latest, const char *message);

#endif
