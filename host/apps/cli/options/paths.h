/* What the paths on a command line stand for. */
#ifndef NDLIFE_APPS_CLI_OPTIONS_PATHS_H
#define NDLIFE_APPS_CLI_OPTIONS_PATHS_H

#include <stdbool.h>

/* Without its folder. */
const char *path_name(const char *path);
/* Without its dot; empty if there is none. */
const char *path_extension(const char *path);
bool path_is_svg(const char *path);
bool path_is_standard_output(const char *path);
/* A pipe, a device or standard output, and not a file that is or will be on a disk. */
bool path_is_stream(const char *path);
/* `dash` is the descriptor that "-" stands for as the second path. */
bool is_same_file(const char *first, const char *second, int dash);
/* Whether they name the same file, which need not exist yet. */
bool paths_clash(const char *first, const char *second, int dash);

#endif
