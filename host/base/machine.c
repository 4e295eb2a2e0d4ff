#include "base/machine.h"

#include "base/cgroup.h"
#include "base/context.h"
#include "base/kernel_file.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

static unsigned allowed_cpus(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof allowed, &allowed)) return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (unsigned)MAX(online, 1);
}

unsigned machine_threads(void) {
    uint64_t allowed = allowed_cpus(), quota = cgroup_cpus("");
    return (unsigned)MIN(allowed, quota);
}

/* Of the data segment, or of the whole address space. */
static uint64_t left_in_rlimit(bool of_data) {
    struct rlimit limit;
    if (getrlimit(of_data ? RLIMIT_DATA : RLIMIT_AS, &limit) || limit.rlim_cur == RLIM_INFINITY) return UINT64_MAX;
    uint64_t used = 1024 * kernel_file_number("/proc/self", "status", of_data ? "VmData:" : "VmSize:", 0, 0);
    return limit.rlim_cur - MIN(limit.rlim_cur, used);
}

uint64_t machine_free_address_space(void) {
    return left_in_rlimit(false);
}

uint64_t machine_mappable_bytes(void) {
    uint64_t address_space = left_in_rlimit(false), data = left_in_rlimit(true);
    return MIN(address_space, data);
}

size_t machine_free_memory(void) {
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t limits[] = {1024 * kernel_file_number("/proc", "meminfo", "MemAvailable:", 0, physical / 1024),
                               cgroup_free_memory(""), machine_mappable_bytes()};
    uint64_t least = SIZE_MAX / 2;
    for (size_t i = 0; i < COUNT_OF(limits); i++) least = MIN(least, limits[i]);
    return (size_t)least;
}
