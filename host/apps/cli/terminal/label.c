#include "apps/cli/terminal/label.h"

#include <stdio.h>

enum { UNITS = 5 };

static struct label scaled(double number, double step, const char *const units[UNITS]) {
    size_t unit = 0;
    double shown = number;
    for (; shown >= 999.5 && unit < UNITS; unit++) shown /= step;
    struct label label;
    snprintf(label.text, sizeof label.text, "%.3g%s", unit < UNITS ? shown : number, units[unit % UNITS]);
    return label;
}

struct label count_label(double count) {
    return scaled(count, 1000, (const char *[]){"", " k", " M", " G", " T"});
}

struct label bytes_label(double bytes) {
    return scaled(bytes, 1024, (const char *[]){" B", " KiB", " MiB", " GiB", " TiB"});
}

struct label duration_label(double seconds) {
    struct label label;
    if (seconds >= 0.9995)
        snprintf(label.text, sizeof label.text, "%.2f s", seconds);
    else
        snprintf(label.text, sizeof label.text, "%.3g %s", seconds * (seconds < 0.9995e-3 ? 1e6 : 1e3),
                 seconds < 0.9995e-3 ? "us" : "ms");
    return label;
}
