/* What the machine lets this process have. */
#ifndef NDLIFE_BASE_MACHINE_H
#define NDLIFE_BASE_MACHINE_H

#include <stddef.h>
#include <stdint.h>

/* The CPUs in the affinity mask, or the cgroups' quota if that is less. */
unsigned machine_threads(void);
/* The least of the system's free memory and what the process's cgroups and rlimits leave it. */
size_t machine_free_memory(void);

/* What `ulimit -v` leaves it. */
uint64_t machine_free_address_space(void);
/* What `ulimit -v` and `ulimit -d` leave it. They count pages that are mapped, whether touched or not. */
uint64_t machine_mappable_bytes(void);

#endif
