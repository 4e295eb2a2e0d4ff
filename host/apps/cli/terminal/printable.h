/* Text from outside the program, such as file names and drivers' strings. It need not be UTF-8, and may hold escape
 * codes. */
#ifndef NDLIFE_APPS_CLI_TERMINAL_PRINTABLE_H
#define NDLIFE_APPS_CLI_TERMINAL_PRINTABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct character {
    uint32_t code;     /* U+FFFD for a byte that is not UTF-8 */
    size_t bytes;      /* at least 1 */
    bool is_printable; /* valid, and neither a control code, a line break nor a change of text direction */
};

struct character character_at(const char *text);

/* Replaces each character that is not printable by a question mark. */
void make_printable(char *text);
/* Prints the text in that form. */
void print_text(FILE *out, const char *text);
/* Prints the formatted text in that form, and a newline. */
__attribute__((format(printf, 2, 3))) void print_line(FILE *out, const char *format, ...);

#endif
