#include "base/machine.h"

#include "base/context.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LINE_BYTES = 1024 };

unsigned machine_threads(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed)) return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)MAX(online, 1);
}

/* The number after `key` at the start of a line of folder/file, or `otherwise`. */
static uint64_t read_number(const char *folder, const char *name, const char *key, uint64_t otherwise) {
    char path[2 * LINE_BYTES], line[LINE_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return otherwise;
    uint64_t number = otherwise;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        char *digits = line + strlen(key), *end;
        uint64_t found = strtoull(digits, &end, 10);
        if (end != digits) number = found;
        break;
    }
    fclose(file);
    return number;
}

static uint64_t left_of(uint64_t limit, uint64_t used) {
    return limit - MIN(limit, used);
}

struct cgroup_version {
    const char *line_marker, *root, *limit, *usage, *reclaimable;
};

/* A limit may be set on any ancestor of the group. */
static uint64_t left_in_cgroup(const struct cgroup_version *version, const char *group) {
    char folder[LINE_BYTES + 32];
    snprintf(folder, sizeof folder, "%s%s", version->root, group);
    uint64_t left = UINT64_MAX;
    for (; strlen(folder) >= strlen(version->root); *strrchr(folder, '/') = '\0') {
        uint64_t limit = read_number(folder, version->limit, "", UINT64_MAX);
        if (limit >> 62) continue;
        uint64_t cached = read_number(folder, "memory.stat", version->reclaimable, 0);
        uint64_t here = left_of(limit, left_of(read_number(folder, version->usage, "", 0), cached));
        left = MIN(left, here);
    }
    return left;
}

static uint64_t left_in_cgroups(void) {
    static const struct cgroup_version versions[] = {
        {"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
        {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "},
    };
    uint64_t left = UINT64_MAX;
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) return left;
    for (char line[LINE_BYTES]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        for (size_t i = 0; i < COUNT_OF(versions); i++) {
            const char *marker = strstr(line, versions[i].line_marker);
            uint64_t here = marker ? left_in_cgroup(&versions[i], marker + strlen(versions[i].line_marker)) : left;
            left = MIN(left, here);
        }
    }
    fclose(file);
    return left;
}

/* Of the data segment, or of the whole address space. */
static uint64_t left_in_rlimit(bool of_data) {
    struct rlimit limit;
    if (getrlimit(of_data ? RLIMIT_DATA : RLIMIT_AS, &limit) || limit.rlim_cur == RLIM_INFINITY) return UINT64_MAX;
    return left_of(limit.rlim_cur, 1024 * read_number("/proc/self", "status", of_data ? "VmData:" : "VmSize:", 0));
}

uint64_t machine_free_address_space(void) {
    return left_in_rlimit(false);
}

size_t machine_free_memory(void) {
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t limits[] = {1024 * read_number("/proc", "meminfo", "MemAvailable:", physical / 1024),
                               left_in_cgroups(), left_in_rlimit(false), left_in_rlimit(true)};
    uint64_t least = SIZE_MAX / 2;
    for (size_t i = 0; i < COUNT_OF(limits); i++) least = MIN(least, limits[i]);
    return (size_t)least;
}
