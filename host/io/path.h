/* Paths of files that share a folder. */
#ifndef NDLIFE_IO_PATH_H
#define NDLIFE_IO_PATH_H

#include <limits.h>
#include <stdbool.h>

/* The path without its folder. */
const char *path_base(const char *path);
/* `name` in the folder of `path`, or just `name` if that is absolute. `out` may be `path`. False, with errno set, if
 * the result is too long. */
bool path_beside(char out[PATH_MAX], const char *path, const char *name);

#endif
