/* Built programs on disk, since not every driver keeps them. Nothing here can fail: any error counts as a cache miss.
 */
#ifndef NDLIFE_OPENCL_BINARY_CACHE_H
#define NDLIFE_OPENCL_BINARY_CACHE_H

#include "opencl/driver.h"

#include <limits.h>

struct cache_entry {
    char *key; /* all that the binary depends on; null if the program is not to be cached */
    char path[PATH_MAX];
};

/* The entry for the source that these parts make up. It need not exist. */
struct cache_entry cache_entry_for(const struct device *device, const char *options, const char *const *parts,
                                   size_t count);
void cache_entry_free(struct cache_entry *entry);
/* A program that is still to be built, or null if the entry is absent or damaged, or the driver rejects it. */
cl_program cache_entry_load(const struct device *device, const struct cache_entry *entry);
void cache_entry_save(const struct device *device, const struct cache_entry *entry, cl_program program);

#endif
