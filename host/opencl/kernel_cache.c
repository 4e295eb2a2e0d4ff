/* POCL hides its device, or fails every build, unless it can write to its kernel cache. Only the environment can
 * point it elsewhere. */
#include "opencl/driver.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Whether the folder, or else its nearest ancestor that exists, takes new entries. It tries, since permissions
 * mislead for root and on network file systems. */
static bool can_fill(const char *base, const char *below) {
    char path[PATH_MAX], probe[PATH_MAX + 16];
    if (snprintf(path, sizeof path, "%s%s%s", *base == '/' ? "" : "./", base, below) >= (int)sizeof path) return false;
    for (char *slash; access(path, F_OK) && (slash = strrchr(path, '/'));) *slash = '\0';
    (void)snprintf(probe, sizeof probe, "%s/.ndlife-XXXXXX", path);
    return mkdtemp(probe) && !rmdir(probe);
}

/* The order is POCL's. */
static bool usual_cache_is_writable(void) {
    const char *named = getenv("POCL_CACHE_DIR"), *caches = variable("XDG_CACHE_HOME"), *home = variable("HOME");
    if (named) return *named && can_fill(named, "");
    if (caches) return can_fill(caches, "/pocl/kcache");
    return home && can_fill(home, "/.cache/pocl/kcache");
}

bool folder_is_private(const char *path) {
    struct stat status;
    return !lstat(path, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

static bool use_cache_under(const char *parent) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/ndlife-kernels-%u", parent, (unsigned)geteuid()) >= (int)sizeof path)
        return false;
    (void)mkdir(path, S_IRWXU);
    return folder_is_private(path) && can_fill(path, "") && !setenv("POCL_CACHE_DIR", path, 1);
}

void kernel_cache_make_writable(ndlife_context *context) {
    if (usual_cache_is_writable()) return;
    const char *parents[] = {variable("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        if (parents[i] && use_cache_under(parents[i])) return;
    context_warn(context, "found no writable folder for compiled kernels; if OpenCL fails, name one in POCL_CACHE_DIR");
}
