#include "paths.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *path_extension(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

bool path_is_svg(const char *path) {
    return !strcasecmp(path_extension(path), "svg");
}

bool path_is_standard_output(const char *path) {
    return !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

bool is_same_file(const char *first, const char *second, int dash) {
    struct stat a, b;
    if (stat(first, &a) || (strcmp(second, "-") ? stat(second, &b) : fstat(dash, &b))) return false;
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool paths_clash(const char *first, const char *second, int dash) {
    return !strcmp(first, second) || is_same_file(first, second, dash);
}
