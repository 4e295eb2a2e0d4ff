#include "base/machine.h"
#include "base/memory.h"

uint64_t ndlife_spare_memory(const ndlife_context *context) {
    size_t free_now = machine_free_memory(), under_cap = memory_available(context);
    return MIN(free_now, under_cap);
}
