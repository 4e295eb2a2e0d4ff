/* Finding the OpenCL devices and choosing one. */
#include "base/machine.h"
#include "base/memory.h"
#include "opencl/driver.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

struct candidates {
    unsigned count;
    struct candidate at[MAX_DEVICES];
};

uint64_t device_number(cl_device_id id, cl_device_info property) {
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t bytes = 0;
    if (clGetDeviceInfo(id, property, sizeof value, &value, &bytes)) return 0;
    return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

static void device_text(cl_device_id id, cl_device_info property, char *text, size_t capacity) {
    if (clGetDeviceInfo(id, property, capacity, text, NULL)) (void)snprintf(text, capacity, "unknown");
}

static struct candidate describe(cl_platform_id platform, cl_device_id id) {
    uint64_t type = device_number(id, CL_DEVICE_TYPE);
    struct candidate candidate = {.platform = platform, .id = id, .type = "accelerator"};
    if (type & CL_DEVICE_TYPE_CPU) candidate.type = "cpu";
    if (type & CL_DEVICE_TYPE_GPU) candidate.type = "gpu";
    device_text(id, CL_DEVICE_NAME, candidate.name, sizeof candidate.name);
    device_text(id, CL_DEVICE_VERSION, candidate.version, sizeof candidate.version);
    device_text(id, CL_DRIVER_VERSION, candidate.driver_version, sizeof candidate.driver_version);
    (void)clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof candidate.platform_name, candidate.platform_name, NULL);
    (void)clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof candidate.platform_version,
                            candidate.platform_version, NULL);
    candidate.is_pocl = strstr(candidate.platform_name, "Portable Computing Language");
    return candidate;
}

/* Drivers map hundreds of megabytes as they load, and POCL aborts if it cannot. */
#define DRIVER_ADDRESS_SPACE ((uint64_t)512 << 20)

static ndlife_status check_address_space(ndlife_context *context) {
    uint64_t left = machine_free_address_space();
    if (left >= DRIVER_ADDRESS_SPACE) return NDLIFE_OK;
    return FAIL(context, NDLIFE_OUT_OF_MEMORY,
                "out of memory: OpenCL needs %s of address space, and ulimit -v leaves %s",
                bytes_in_words(DRIVER_ADDRESS_SPACE).text, bytes_in_words(left).text);
}

/* A platform that fails or has no device, as Mesa's often do, adds nothing. */
static void ask_drivers(struct candidates *found) {
    found->count = 0;
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count)) return;
    for (cl_uint p = 0; p < MIN(platform_count, MAX_PLATFORMS); p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count)) continue;
        for (cl_uint d = 0; d < count && found->count < MAX_DEVICES; d++)
            if (device_number(ids[d], CL_DEVICE_AVAILABLE)) found->at[found->count++] = describe(platforms[p], ids[d]);
    }
}

/* A driver starts when it is first asked, and POCL crashes or hides its device if a second thread asks meanwhile. The
 * drivers belong to the process, so this lock does too. */
static void find_candidates(ndlife_context *context, struct candidates *found) {
    static pthread_mutex_t drivers_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&drivers_lock);
    kernel_cache_make_writable(context);
    ask_drivers(found);
    pthread_mutex_unlock(&drivers_lock);
}

static bool has_type(const struct candidate *candidate, const char *type) {
    return !strcasecmp(candidate->type, type);
}

/* A GPU with its own memory, then any GPU, then POCL, then the rest. */
static int preference(const struct candidate *candidate) {
    if (has_type(candidate, "gpu")) return device_number(candidate->id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? 2 : 3;
    return candidate->is_pocl;
}

static bool answers_to(const struct candidate *candidate, unsigned index, const char *name) {
    if (!*name) return true;
    if (!name[strspn(name, "0123456789")]) return strtoull(name, NULL, 10) == index;
    if (!strcasecmp(name, "gpu") || !strcasecmp(name, "cpu")) return has_type(candidate, name);
    return strcasestr(candidate->name, name) || strcasestr(candidate->platform_name, name);
}

/* Null if none matches the name. "" matches every device. */
static const struct candidate *best_named(const struct candidates *found, const char *name) {
    const struct candidate *best = NULL;
    for (unsigned i = 0; i < found->count; i++)
        if (answers_to(&found->at[i], i, name) && (!best || preference(&found->at[i]) > preference(best)))
            best = &found->at[i];
    return best;
}

/* The parts of a world are spread round-robin over the devices that are as good as the best. One platform is enough,
 * since another may show the same devices again. */
static struct candidate take_turn(const ndlife_context *context, const struct candidates *found,
                                  const struct candidate *best) {
    const struct candidate *equals[MAX_DEVICES] = {best};
    unsigned count = 1;
    for (const struct candidate *other = best + 1; other < found->at + found->count; other++)
        if (other->platform == best->platform && preference(other) == preference(best) &&
            answers_to(other, (unsigned)(other - found->at), context->device_name))
            equals[count++] = other;
    unsigned turn = context->part_index % count;
    struct candidate chosen = *equals[turn];
    chosen.sharers = DIVIDE_UP(MAX(context->part_count, 1) - turn, count);
    return chosen;
}

ndlife_status candidate_choose(ndlife_context *context, struct candidate *chosen) {
    TRY(check_address_space(context));
    struct candidates found;
    find_candidates(context, &found);
    if (!found.count)
        return FAIL(context, NDLIFE_DEVICE_FAILURE,
                    "no OpenCL device was found: install your GPU's driver, or the package pocl-opencl-icd to run "
                    "OpenCL on the CPU");
    const struct candidate *best = best_named(&found, context->device_name);
    if (best) {
        *chosen = take_turn(context, &found, best);
        return NDLIFE_OK;
    }
    context_set_message(context, "no OpenCL device matches '%s'; there is", context->device_name);
    for (unsigned i = 0; i < found.count; i++)
        context_set_message(context, "%s%s %u: %s (%s)", context->message, i ? "," : "", i, found.at[i].name,
                            found.at[i].type);
    return NDLIFE_DEVICE_FAILURE;
}

/* Loading the drivers takes 50 ms or more, and looking for their device nodes next to nothing. */
static bool machine_may_have_gpu(void) {
#ifdef __linux__
    static const char *const nodes[] = {"/dev/nvidia*", "/dev/dri/renderD*", "/dev/kfd",  "/dev/dxg",
                                        "/dev/mali*",   "/dev/kgsl*",        "/dev/nvgpu"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(nodes) && !found; i++) {
        glob_t matches = {0};
        found = !glob(nodes[i], GLOB_NOSORT, NULL, &matches);
        globfree(&matches);
    }
    return found;
#else
    return true;
#endif
}

bool device_default_is_gpu(ndlife_context *context) {
    if (context->device) return !strcmp(context->device->type, "gpu");
    if (!machine_may_have_gpu() || machine_free_address_space() < DRIVER_ADDRESS_SPACE) return false;
    struct candidates found;
    find_candidates(context, &found);
    const struct candidate *best = best_named(&found, "");
    return best && has_type(best, "gpu");
}

ndlife_status ndlife_list_devices(ndlife_context *context, ndlife_device_fn *visit, void *user) {
    TRY(check_address_space(context));
    struct candidates found;
    find_candidates(context, &found);
    const struct candidate *usual = best_named(&found, "");
    for (unsigned i = 0; i < found.count; i++) {
        const struct candidate *candidate = &found.at[i];
        visit(user, &(ndlife_device_info){
                        .index = i,
                        .name = candidate->name,
                        .platform = candidate->platform_name,
                        .driver = candidate->driver_version,
                        .version = candidate->version,
                        .type = candidate->type,
                        .compute_units = (unsigned)device_number(candidate->id, CL_DEVICE_MAX_COMPUTE_UNITS),
                        .memory_bytes = device_number(candidate->id, CL_DEVICE_GLOBAL_MEM_SIZE),
                        .max_buffer_bytes = device_number(candidate->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                        .is_default = candidate == usual,
                    });
    }
    return NDLIFE_OK;
}
