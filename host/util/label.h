/* Short texts that are passed by value, and numbers written for people to read. */
#ifndef NDLIFE_UTIL_LABEL_H
#define NDLIFE_UTIL_LABEL_H

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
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

/* With a true minus sign, and as 2.5e17 if it ends in many zeros. */
static inline struct label label_of_coordinate(int64_t coordinate) {
    struct label label = {""};
    char digits[24];
    int length = sprintf(digits, "%" PRIu64, coordinate < 0 ? 0 - (uint64_t)coordinate : (uint64_t)coordinate);
    int significant = length;
    while (significant > 1 && digits[significant - 1] == '0') significant--;
    if (coordinate < 0) label_add(&label, "−");
    if (length > 6 && length - significant >= 5)
        label_add(&label, "%c%s%.*se%d", digits[0], significant > 1 ? "." : "", significant - 1, digits + 1,
                  length - 1);
    else
        label_add(&label, "%s", digits);
    return label;
}

/* A count given in decimal, with commas, or as 1.23e45 if it has more than 15 digits. */
static inline struct label label_of_decimal(const char *digits) {
    struct label label = {""};
    size_t length = strlen(digits);
    if (length > 15) {
        unsigned head = 0;
        for (size_t i = 0; i < 4; i++) head = 10 * head + (unsigned)(digits[i] - '0');
        bool carries = head >= 9995;
        head = carries ? 100 : (head + 5) / 10;
        label_add(&label, "%u.%02ue%zu", head / 100, head % 100, length - 1 + carries);
        return label;
    }
    for (size_t i = 0; i < length; i++) label_add(&label, "%s%c", i && (length - i) % 3 == 0 ? "," : "", digits[i]);
    return label;
}

/* "2,500,000" */
static inline struct label label_of_count(uint64_t count) {
    char digits[24];
    sprintf(digits, "%" PRIu64, count);
    return label_of_decimal(digits);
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
