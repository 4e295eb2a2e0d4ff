/* Adds the name of each query to the file "queries", and fails the one that FAILING_QUERY names. */
#include <ndlife.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ndlife_status log_query(const char *name) {
    FILE *log = fopen("queries", "a");
    if (!log) abort();
    fprintf(log, "%s\n", name);
    fclose(log);
    const char *failing = getenv("FAILING_QUERY");
    return failing && !strcmp(failing, name) ? NDLIFE_DEVICE_FAILURE : NDLIFE_OK;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker sets these names
#define WRAP(function, name, parameters, arguments)                                                                    \
    ndlife_status __real_##function parameters;                                                                        \
    ndlife_status __wrap_##function parameters {                                                                       \
        ndlife_status status = log_query(name);                                                                        \
        return status ? status : __real_##function arguments;                                                          \
    }

WRAP(ndlife_world_population_text, "population", (ndlife_world * world, const char **decimal), (world, decimal))
WRAP(ndlife_world_bounds, "bounds", (ndlife_world * world, int64_t *min, int64_t *max), (world, min, max))
WRAP(ndlife_world_digest, "digest", (ndlife_world * world, uint64_t *digest), (world, digest))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
