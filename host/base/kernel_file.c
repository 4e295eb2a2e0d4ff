#include "base/kernel_file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t number_in(const char *text, unsigned skipped, uint64_t otherwise) {
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (end == text) return otherwise;
    return skipped ? number_in(end, skipped - 1, otherwise) : number;
}

uint64_t kernel_file_number(const char *folder, const char *name, const char *key, unsigned skipped,
                            uint64_t otherwise) {
    char path[PATH_MAX], line[256];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= PATH_MAX) return otherwise;
    FILE *file = fopen(path, "re");
    if (!file) return otherwise;
    uint64_t number = otherwise;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        number = number_in(line + strlen(key), skipped, otherwise);
        break;
    }
    fclose(file);
    return number;
}
