/* Timing commands by their events, and measuring the bandwidth to compare them with. */
#include "opencl/profile.h"
#include "common/hash.h"
#include "opencl/driver.h"
#include "util/clock.h"

#include <string.h>

#ifdef __APPLE__
#include <mach/mach_time.h>
#endif

/* Apple's driver counts Mach ticks where others count nanoseconds. */
static double seconds_of(cl_ulong ticks) {
#ifdef __APPLE__
    mach_timebase_info_data_t tick;
    if (!mach_timebase_info(&tick)) return 1e-9 * (double)ticks * tick.numer / tick.denom;
#endif
    return 1e-9 * (double)ticks;
}

void profile_enter(struct device *device, enum profile_stage stage) {
    device->driver->profile.stage = stage;
}

static ndlife_stage_info *present_stage(struct device *device) {
    return &device->driver->profile.stages[device->driver->profile.stage];
}

void profile_add_bytes(struct device *device, uint64_t bytes) {
    present_stage(device)->bytes += bytes;
}

void profile_add_launch(struct device *device) {
    present_stage(device)->launches++;
}

/* A command whose times the driver does not tell counts as instant. */
static double duration_of(cl_event event) {
    cl_ulong start, end;
    if (clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ||
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        return 0;
    return seconds_of(end - MIN(start, end));
}

void profile_add_time(struct device *device, const struct queued_command *command) {
    struct profile *profile = &device->driver->profile;
    if (profile->is_timed) profile->stages[command->stage].seconds += duration_of(command->event);
}

void ndlife_set_profiling(ndlife_context *context, bool on) {
    context->profiling = on;
}

ndlife_status ndlife_take_profile(ndlife_context *context, ndlife_stage_fn *visit, void *user, uint64_t *host_waits) {
    static const char *const names[STAGE_UNREPORTED] = {
        "set-up",    "upload",    "range planning", "emit",       "sort", "run-length", "compact", "brick step",
        "tile step", "soup step", "directory",      "population", "edit", "query",      "download"};
    if (host_waits) *host_waits = 0;
    if (!context->device) return NDLIFE_OK;
    struct profile *profile = &context->device->driver->profile;
    if (host_waits) *host_waits = profile->host_waits;
    TRY(device_finish(context->device));
    for (size_t i = 0; visit && i < COUNT_OF(names); i++) {
        ndlife_stage_info *stage = &profile->stages[i];
        stage->name = names[i];
        if (stage->launches || stage->bytes) visit(user, stage);
    }
    memset(profile->stages, 0, sizeof profile->stages);
    profile->host_waits = 0;
    return NDLIFE_OK;
}

void ndlife_transferred_bytes(const ndlife_context *context, uint64_t *to_device, uint64_t *from_device) {
    const struct profile *profile = context->device ? &context->device->driver->profile : NULL;
    *to_device = profile ? profile->bytes_to_device : 0;
    *from_device = profile ? profile->bytes_from_device : 0;
}

void profile_add_transfer(struct device *device, uint64_t to_device, uint64_t from_device) {
    struct profile *profile = &device->driver->profile;
    if (profile->stage == STAGE_UNREPORTED) return;
    profile->bytes_to_device += to_device;
    profile->bytes_from_device += from_device;
}

/* Not zeros, which a device might compress. */
static ndlife_status fill_with_noise(struct device *device, struct buffer buffer) {
    uint64_t noise[512];
    for (size_t i = 0; i < COUNT_OF(noise); i++) noise[i] = digest_step(0, i);
    TRY(buffer_write(device, buffer, 0, MIN(sizeof noise, buffer.bytes), noise));
    for (size_t filled = sizeof noise; filled < buffer.bytes; filled *= 2)
        TRY(buffer_copy(device, buffer, 0, buffer, filled, MIN(filled, buffer.bytes - filled)));
    return device_finish(device);
}

/* The first round also touches the memory, so the best one counts. */
static ndlife_status time_copies(struct device *device, struct buffer from, struct buffer to, double *speed) {
    enum { ROUNDS = 3, COPIES_A_ROUND = 2 };
    TRY(fill_with_noise(device, from));
    for (unsigned round = 0; round < ROUNDS; round++) {
        double start = clock_seconds();
        for (unsigned copy = 0; copy < COPIES_A_ROUND; copy++) TRY(buffer_copy(device, from, 0, to, 0, from.bytes));
        TRY(device_finish(device));
        double reached = 2.0 * COPIES_A_ROUND * (double)from.bytes / (clock_seconds() - start);
        *speed = MAX(*speed, reached);
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_measure_copy(ndlife_context *context, double *bytes_per_second) {
    enum { CPU_BYTES = 128 << 20, GPU_BYTES = 1 << 30 }; /* beyond the caches */
    *bytes_per_second = 0;
    struct device *device;
    TRY(device_open(context, &device));
    size_t bytes = MIN(device->max_buffer_bytes, device_available(device) / 4);
    bytes = MAX(MIN(bytes, device->shares_host_memory ? CPU_BYTES : GPU_BYTES) / 4, 1) * 4;
    uint64_t host_waits = device->driver->profile.host_waits;
    profile_enter(device, STAGE_UNREPORTED);
    struct buffer from, to = {0};
    ndlife_status status = buffer_create(device, bytes, &from);
    if (!status) status = buffer_create(device, bytes, &to);
    if (!status) status = time_copies(device, from, to, bytes_per_second);
    buffer_release(device, &from);
    buffer_release(device, &to);
    device->driver->profile.host_waits = host_waits;
    return status;
}
