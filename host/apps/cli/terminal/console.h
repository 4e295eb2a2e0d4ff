/* Standard error: error messages, warnings and the progress bar, which is erased before any message. */
#ifndef NDLIFE_APPS_CLI_TERMINAL_CONSOLE_H
#define NDLIFE_APPS_CLI_TERMINAL_CONSOLE_H

#include "util/macros.h"

#include <ndlife.h>
#include <stdio.h>

/* Prints one line, with control characters replaced. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);
ndlife_warning_fn print_warning;

/* Prints the library's message for a failure, other than a closed pipe. Returns the status. */
ndlife_status explain(const ndlife_context *context, ndlife_status status);

/* A function of the program prints its own error before it returns a failure, unless its comment says otherwise. */
#define REFUSE(...) (complain(__VA_ARGS__), NDLIFE_BAD_INPUT)
#define TRY_LIBRARY(context, call) TRY(explain(context, call))

/* Prints that message, and returns the status. */
ndlife_status out_of_memory(void);
/* Flushes the stream, and fails if any write to it did. */
ndlife_status check_printed(FILE *out);

/* Shows a bar between these calls, if standard error is a terminal. */
void progress_begin(ndlife_context *context, uint64_t first_generation, uint64_t generations);
/* Draws the bar for other work, at most ten times a second. The share runs from 0 to 1. */
__attribute__((format(printf, 2, 3))) void progress_draw(double share, const char *format, ...);
void progress_end(ndlife_context *context);

#endif
