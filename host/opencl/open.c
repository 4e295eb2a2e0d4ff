/* Opening and closing the context's device. */
#include "base/memory.h"
#include "kernel_sources.h"
#include "opencl/driver.h"
#include "opencl/profile.h"

#include <stdlib.h>
#include <string.h>

/* Larger groups and more local memory are where drivers begin to differ. */
enum { LARGEST_GROUP = 256, MOST_LOCAL_BYTES = 32 * 1024 };
/* Some drivers keep a few bytes of local memory without saying so. */
enum { RESERVED_LOCAL_BYTES = 64 };

static size_t lowered(uint64_t value, size_t limit) {
    return (size_t)(limit ? MIN(value, limit) : value);
}

static size_t at_least_one(uint64_t value) {
    return (size_t)MAX(value, 1);
}

/* POCL's threads may still use a sub-device after its last command has finished, and crash if it has been released. So
 * each is made once, and lasts as long as the process. Null if it cannot be made. */
static cl_device_id sub_device_of(cl_device_id whole, unsigned threads) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct sub_device {
        struct sub_device *next;
        cl_device_id whole, id;
        unsigned threads;
    } * known;
    pthread_mutex_lock(&lock);
    struct sub_device *part = known;
    while (part && (part->whole != whole || part->threads != threads)) part = part->next;
    if (!part && (part = malloc(sizeof *part))) {
        *part = (struct sub_device){.next = known, .whole = whole, .threads = threads};
        known = part;
    }
    cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, threads,
                                             CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    if (part && !part->id && clCreateSubDevices(whole, counts, 1, &part->id, NULL)) part->id = NULL;
    cl_device_id id = part ? part->id : NULL;
    pthread_mutex_unlock(&lock);
    return id;
}

/* Runs on a part of a CPU device. One that cannot be divided stays whole, with a warning. */
static void cap_threads(struct device *device) {
    struct driver *driver = device->driver;
    unsigned threads = device->context->threads;
    if (threads >= device_number(driver->id, CL_DEVICE_MAX_COMPUTE_UNITS)) return;
    /* Rusticl crashes if it is asked regardless. */
    bool divides = device_number(driver->id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1;
    cl_device_id part = divides ? sub_device_of(driver->id, threads) : NULL;
    if (part)
        driver->id = part;
    else
        context_warn(device->context, "%s cannot be limited to %u threads", device->name, threads);
}

static ndlife_status read_limits(struct device *device) {
    const ndlife_context *context = device->context;
    struct driver *driver = device->driver;
    cl_device_id id = driver->id;
    device->shares_host_memory = driver->is_cpu || device_number(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device->compute_units = (unsigned)at_least_one(device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS));
    device->local_bytes =
        lowered(device_number(id, CL_DEVICE_LOCAL_MEM_SIZE), lowered(MOST_LOCAL_BYTES, context->limits.local_bytes));
    device->local_bytes -= MIN(device->local_bytes, RESERVED_LOCAL_BYTES);
    device->max_buffer_bytes = lowered(device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE), context->limits.buffer_bytes);

    size_t largest_group = lowered(device_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), context->limits.group_size);
    device->max_group_size = LARGEST_GROUP;
    while (device->max_group_size > MAX(largest_group, 1)) device->max_group_size /= 2;

    driver->alignment = at_least_one(device_number(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
    size_t memory = (size_t)device_number(id, CL_DEVICE_GLOBAL_MEM_SIZE) / driver->candidate.sharers;
    if (!memory || !largest_group || !device->local_bytes || !device->max_buffer_bytes)
        return FAIL(device->context, NDLIFE_DEVICE_FAILURE, "%s does not tell its limits", device->name);
    driver->memory_cap =
        context->memory_is_capped ? (size_t)MIN(context->device_memory_cap, memory / 20 * 19) : memory / 5 * 4;
    if (driver->is_cpu) driver->memory_cap = SIZE_MAX; /* its buffers are the host's memory, under the host's cap */
    return NDLIFE_OK;
}

static ndlife_status probe_loops(struct device *device) {
    struct program *program;
    profile_enter(device, STAGE_UNREPORTED);
    TRY(program_build(device, "", loop_probe_source, 1, &program));
    TRY(program_launch(program, "probe_loop", 1, NULL, 0));
    TRY(device_finish(device));
    uint32_t done = device->driver->progress.seen[PROGRESS_PROBED_ROUNDS];
    device->loop_limit = done < PROBE_ROUNDS ? MAX(done, 1) : 0;
    return NDLIFE_OK;
}

/* The CPU shape gives each work-item a long loop. */
static ndlife_status choose_shape(struct device *device) {
    const struct driver *driver = device->driver;
    enum kernel_shape wanted = device->context->shape;
    bool is_pocl_cpu = driver->is_cpu && driver->candidate.is_pocl;
    if (!driver->candidate.is_pocl && !device->is_simulator) TRY(probe_loops(device));
    if (device->loop_limit && wanted == SHAPE_CPU)
        return FAIL(device->context, NDLIFE_DEVICE_FAILURE,
                    "%s ends a kernel's loops after %u rounds, so it cannot run the cpu shape of the kernels; use the "
                    "gpu shape or another device",
                    device->name, device->loop_limit);
    device->gpu_shape = wanted == SHAPE_BY_DEVICE ? !driver->is_cpu || device->loop_limit : wanted == SHAPE_GPU;
    /* Releases of POCL differ in how they compile barriers, which only the GPU shape has. */
    device->is_tested = is_pocl_cpu && (!device->gpu_shape || !strncmp(driver->candidate.driver_version, "3.1", 3));
    unsigned mebibytes_a_unit = !driver->is_cpu ? 256 : device->gpu_shape ? 16 : 128;
    device->pace_bytes = ((uint64_t)mebibytes_a_unit << 20) * device->compute_units;
    return NDLIFE_OK;
}

static ndlife_status start(struct device *device, const struct candidate *candidate) {
    struct driver *driver = device->driver;
    memcpy(device->name, candidate->name, sizeof device->name);
    device->type = candidate->type;
    device->is_simulator = strstr(device->name, "Oclgrind");
    driver->candidate = *candidate;
    driver->id = candidate->id;
    driver->is_cpu = !strcmp(candidate->type, "cpu");
    if (driver->is_cpu && device->context->threads_are_capped) cap_threads(device);
    TRY(read_limits(device));

    /* NVIDIA needs the platform named. */
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)candidate->platform, 0};
    cl_int result;
    driver->context = clCreateContext(properties, 1, &driver->id, driver_note_report, driver, &result);
    TRY(driver_check(device, result, "create a context"));
    TRY(queue_create(device));
    return choose_shape(device);
}

ndlife_status device_open(ndlife_context *context, struct device **device) {
    *device = context->device;
    if (*device) return queue_match_profiling(*device);
    struct candidate candidate;
    TRY(candidate_choose(context, &candidate));
    struct {
        struct device device;
        struct driver driver;
    } *both = calloc(1, sizeof *both);
    if (!both) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory while opening %s", candidate.name);
    both->device = (struct device){.context = context, .driver = &both->driver};
    pthread_mutex_init(&both->driver.report_lock, NULL);
    context->device = &both->device;
    ndlife_status status = start(context->device, &candidate);
    if (status) device_close(context);
    *device = context->device;
    return status;
}

void device_close(ndlife_context *context) {
    if (!context->device) return;
    struct driver *driver = context->device->driver;
    queue_release(context->device);
    programs_free(driver->programs);
    if (driver->context) clReleaseContext(driver->context);
    pthread_mutex_destroy(&driver->report_lock);
    free(context->device);
    context->device = NULL;
}

size_t device_available(const struct device *device) {
    size_t own = device->driver->memory_cap - device->driver->memory_used;
    return device->shares_host_memory ? MIN(own, memory_available(device->context)) : own;
}
