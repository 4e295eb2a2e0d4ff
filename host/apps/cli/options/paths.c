#include "apps/cli/options/paths.h"

#include <limits.h>
#include <stdio.h>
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

bool path_is_stream(const char *path) {
    struct stat info;
    return path_is_standard_output(path) || (!stat(path, &info) && !S_ISREG(info.st_mode));
}

bool is_same_file(const char *first, const char *second, int dash) {
    struct stat a, b;
    if (stat(first, &a) || (strcmp(second, "-") ? stat(second, &b) : fstat(dash, &b))) return false;
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

struct folder {
    char path[PATH_MAX];
};

static struct folder folder_of(const char *path) {
    struct folder folder;
    snprintf(folder.path, sizeof folder.path, "%.*s.", (int)(path_name(path) - path), path);
    return folder;
}

bool paths_clash(const char *first, const char *second, int dash) {
    if (!strcmp(first, second) || is_same_file(first, second, dash)) return true;
    if (!strcmp(first, "-") || !strcmp(second, "-") || strcmp(path_name(first), path_name(second)) != 0) return false;
    return is_same_file(folder_of(first).path, folder_of(second).path, dash);
}
