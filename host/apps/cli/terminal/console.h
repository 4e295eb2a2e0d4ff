/* Standard error: complaints, warnings and the progress bar, which share its last line. */
#ifndef NDLIFE_APPS_CLI_TERMINAL_CONSOLE_H
#define NDLIFE_APPS_CLI_TERMINAL_CONSOLE_H

#include "util/macros.h"

#include <ndlife.h>
#include <stdio.h>

/* One line, with control characters made harmless. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);
ndlife_warning_fn print_warning;

/* Complains of a failure of the library, unless it is one that ends the program quietly. */
ndlife_status explain(const ndlife_context *context, ndlife_status status);

/* Within the program, a failure has been explained by the time it is returned. */
#define REFUSE(...) (complain(__VA_ARGS__), NDLIFE_BAD_INPUT)
#define TRY_LIBRARY(context, call) TRY(explain(context, call))

/* Prints that message, and returns the status. */
ndlife_status out_of_memory(void);
/* Flushes the stream, and fails if any write to it did. */
ndlife_status check_printed(FILE *out);

/* Shows a bar between these calls, if standard error is a terminal. */
void progress_begin(ndlife_context *context, uint64_t first_generation, uint64_t generations);
void progress_end(ndlife_context *context);

#endif
