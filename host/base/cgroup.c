#include "base/cgroup.h"

#include "base/context.h"
#include "base/kernel_file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define UNLIMITED UINT64_MAX

/* Version 2 writes no limit as "max", and version 1 as -1 or as a number near 2^63. */
static uint64_t read_limit(const char *folder, const char *name, const char *key) {
    uint64_t limit = kernel_file_number(folder, name, key, 0, UNLIMITED);
    return limit >> 62 ? UNLIMITED : limit;
}

/* The kernel reclaims both lists of file pages before it throttles or kills. */
static uint64_t memory_left(const char *folder, uint64_t limit, const char *usage, const char *active,
                            const char *inactive) {
    if (limit == UNLIMITED) return UNLIMITED;
    uint64_t used = kernel_file_number(folder, usage, "", 0, 0);
    uint64_t cached = kernel_file_number(folder, "memory.stat", active, 0, 0) +
                      kernel_file_number(folder, "memory.stat", inactive, 0, 0);
    used -= MIN(used, cached);
    return limit - MIN(limit, used);
}

/* The hierarchical limit includes ancestors that a container cannot see. */
static uint64_t memory_v1(const char *folder) {
    uint64_t own = read_limit(folder, "memory.limit_in_bytes", "");
    uint64_t inherited = read_limit(folder, "memory.stat", "hierarchical_memory_limit ");
    return memory_left(folder, MIN(own, inherited), "memory.usage_in_bytes", "total_active_file ",
                       "total_inactive_file ");
}

static uint64_t memory_v2(const char *folder) {
    uint64_t max = read_limit(folder, "memory.max", ""), high = read_limit(folder, "memory.high", "");
    return memory_left(folder, MIN(max, high), "memory.current", "active_file ", "inactive_file ");
}

static uint64_t whole_cpus(uint64_t quota, uint64_t period) {
    return quota == UNLIMITED || !period ? UNLIMITED : MAX(DIVIDE_UP(quota, period), 1);
}

static uint64_t cpus_v1(const char *folder) {
    return whole_cpus(read_limit(folder, "cpu.cfs_quota_us", ""),
                      kernel_file_number(folder, "cpu.cfs_period_us", "", 0, 0));
}

static uint64_t cpus_v2(const char *folder) {
    return whole_cpus(read_limit(folder, "cpu.max", ""), kernel_file_number(folder, "cpu.max", "", 1, 0));
}

typedef uint64_t limit_fn(const char *folder);

/* Version 1 mounts each controller in a folder of its name. Version 2 has one tree, with "" for a controller. */
static uint64_t least_in_ancestors(const char *root, const char *controller, const char *group, limit_fn *limit) {
    char folder[2 * PATH_MAX];
    size_t mount_length = (size_t)snprintf(folder, PATH_MAX, "%s/sys/fs/cgroup/%s", root, controller);
    strncat(folder, group, PATH_MAX);
    uint64_t least = UNLIMITED;
    for (; strlen(folder) >= mount_length; *strrchr(folder, '/') = '\0') {
        uint64_t here = limit(folder);
        least = MIN(least, here);
    }
    return least;
}

static bool lists(char *controllers, const char *controller) {
    for (const char *name; (name = strsep(&controllers, ","));)
        if (!strcmp(name, controller)) return true;
    return false;
}

static uint64_t least_in_groups(const char *root, const char *controller, limit_fn *v1, limit_fn *v2) {
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file) return UNLIMITED;
    uint64_t least = UNLIMITED;
    while (fgets(line, sizeof line, file)) { /* number:controllers:group */
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group) continue;
        uint64_t here = !*controllers                    ? least_in_ancestors(root, "", group, v2)
                        : lists(controllers, controller) ? least_in_ancestors(root, controller, group, v1)
                                                         : UNLIMITED;
        least = MIN(least, here);
    }
    fclose(file);
    return least;
}

uint64_t cgroup_free_memory(const char *root) {
    return least_in_groups(root, "memory", memory_v1, memory_v2);
}

uint64_t cgroup_cpus(const char *root) {
    return least_in_groups(root, "cpu", cpus_v1, cpus_v2);
}
