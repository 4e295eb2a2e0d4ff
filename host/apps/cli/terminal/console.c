#include "apps/cli/terminal/console.h"

#include "apps/cli/terminal/printable.h"
#include "util/clock.h"
#include "util/macros.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define REDRAW_SECONDS 0.1

enum { BAR_WIDTH = 16, DEFAULT_COLUMNS = 80 };
enum { LONGEST_LINE = 10 * PATH_MAX }; /* the command that resumes a run has two quoted paths */

static struct {
    uint64_t first_generation, generations;
    double started, drawn;
    int width; /* of the text now on the line */
} bar;

static void erase_bar(void) {
    if (bar.width) fprintf(stderr, "\r%*s\r", bar.width, "");
    bar.width = 0;
}

void complain(const char *format, ...) {
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    make_printable(line);
    erase_bar();
    fprintf(stderr, "ndlife: %s\n", line);
}

void print_warning(void *user, const char *message) {
    (void)user;
    complain("warning: %s", message);
}

ndlife_status explain(const ndlife_context *context, ndlife_status status) {
    if (status && status != NDLIFE_PIPE_CLOSED) complain("%s", ndlife_message(context));
    return status;
}

ndlife_status out_of_memory(void) {
    complain("out of memory");
    return NDLIFE_OUT_OF_MEMORY;
}

ndlife_status check_printed(FILE *out) {
    if (!fflush(out) && !ferror(out)) return NDLIFE_OK;
    if (errno == EPIPE) return NDLIFE_PIPE_CLOSED;
    complain("standard %s: cannot write: %s", out == stdout ? "output" : "error", strerror(errno));
    return NDLIFE_IO_FAILURE;
}

static int terminal_columns(void) {
    struct winsize size;
    return !ioctl(STDERR_FILENO, TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : DEFAULT_COLUMNS;
}

void progress_draw(double share, const char *format, ...) {
    double now = clock_seconds();
    if (now - bar.drawn < REDRAW_SECONDS || !isatty(STDERR_FILENO)) return;
    bar.drawn = now;

    char filled[BAR_WIDTH + 1] = "", numbers[128], line[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(numbers, sizeof numbers, format, arguments);
    va_end(arguments);
    for (int i = 0; i < BAR_WIDTH; i++) filled[i] = (char)(i + 1 <= share * BAR_WIDTH ? '#' : '.');
    int width = snprintf(line, sizeof line, "[%s] %3d%%  %s", filled, (int)(share * 100), numbers);

    /* On a narrow terminal, drop the bar and keep the numbers. */
    int columns = terminal_columns() - 1, skipped = width > columns ? BAR_WIDTH + 3 : 0;
    bar.width = MIN(MAX(bar.width, width - skipped), columns);
    fprintf(stderr, "\r%-*.*s", bar.width, bar.width, line + skipped);
}

static void draw_bar(void *user, uint64_t generation, uint64_t population) {
    (void)user;
    double done = (double)(generation - bar.first_generation), rate = done / (clock_seconds() - bar.started);
    progress_draw(done / (double)bar.generations, "generation %" PRIu64 "  population %" PRIu64 "  %.*f gen/s",
                  generation, population, rate < 100 ? 1 : 0, rate);
}

void progress_begin(ndlife_context *context, uint64_t first_generation, uint64_t generations) {
    if (!generations || !isatty(STDERR_FILENO)) return;
    bar.first_generation = first_generation;
    bar.generations = generations;
    bar.started = bar.drawn = clock_seconds();
    ndlife_set_progress(context, draw_bar, NULL);
}

void progress_end(ndlife_context *context) {
    ndlife_set_progress(context, NULL, NULL);
    erase_bar();
}
