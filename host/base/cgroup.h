/* The limits of the process's control groups, of version 1 or 2. The tightest of a group and its ancestors counts.
 * `root` comes before /proc and /sys in every path, and is "" except in tests. */
#ifndef NDLIFE_BASE_CGROUP_H
#define NDLIFE_BASE_CGROUP_H

#include <stdint.h>

/* The bytes left before the group is throttled or killed, counting its page cache as free. UINT64_MAX if unlimited. */
uint64_t cgroup_free_memory(const char *root);
/* The CPU quota, rounded up to whole CPUs. UINT64_MAX if unlimited. */
uint64_t cgroup_cpus(const char *root);

#endif
