/* A path as a user can paste it into a shell. */
#ifndef NDLIFE_APPS_CLI_TERMINAL_SHELL_WORD_H
#define NDLIFE_APPS_CLI_TERMINAL_SHELL_WORD_H

#include <limits.h>

struct shell_word {
    char text[4 * PATH_MAX + 32];
};

/* The word holds only printable characters. */
struct shell_word shell_word(const char *path);

#endif
