#include "io/path.h"

#include <errno.h>
#include <string.h>

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_beside(char out[PATH_MAX], const char *path, const char *name) {
    size_t folder = name[0] == '/' ? 0 : (size_t)(path_base(path) - path), size = strlen(name) + 1;
    if (folder + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(out, path, folder);
    memcpy(out + folder, name, size);
    return true;
}
