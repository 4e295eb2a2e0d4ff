/* Short texts that are passed by value, and numbers written for people to read. */
#ifndef NDLIFE_UTIL_LABEL_H
#define NDLIFE_UTIL_LABEL_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct label {
    char text[512];
};

/* Appends to the label. What does not fit is dropped. */
__attribute__((format(printf, 2, 3))) static inline void label_add(struct label *label, const char *format, ...) {
    size_t used = strlen(label->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label->text + used, sizeof label->text - used, format, arguments);
    va_end(arguments);
}

enum { LABEL_UNITS = 5 };

/* Three digits and a unit. Each unit is `step` times the last; beyond them all, the first is used with an exponent. */
static inline struct label label_with_unit(double number, double step, const char *const units[LABEL_UNITS]) {
    size_t unit = 0;
    double shown = number;
    for (; shown >= 999.5 && unit < LABEL_UNITS; unit++) shown /= step;
    struct label label = {""};
    label_add(&label, "%.3g%s", unit < LABEL_UNITS ? shown : number, units[unit % LABEL_UNITS]);
    return label;
}

/* "2.5 M" */
static inline struct label label_of_amount(double amount) {
    return label_with_unit(amount, 1000, (const char *[]){"", " k", " M", " G", " T"});
}

/* "1.5 GiB" */
static inline struct label label_of_bytes(double bytes) {
    return label_with_unit(bytes, 1024, (const char *[]){" B", " KiB", " MiB", " GiB", " TiB"});
}

/* "40 ms" */
static inline struct label label_of_duration(double seconds) {
    struct label label = {""};
    if (seconds >= 0.9995)
        label_add(&label, "%.2f s", seconds);
    else if (seconds >= 0.9995e-3)
        label_add(&label, "%.3g ms", seconds * 1e3);
    else
        label_add(&label, "%.3g us", seconds * 1e6);
    return label;
}

#endif
