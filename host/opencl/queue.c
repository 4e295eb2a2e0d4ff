/* What is known of the command queue. A refused command leaves it usable. After a failed wait nobody knows which of the
 * commands ran, so the device counts as lost and takes no more, though its driver may.
 *
 * Drivers report failures in different ways, so a wait fails on an error from clFinish, from any command's event or
 * from the context's callback, and unless the kernels' own counters (kernels/common/progress.h) show that every launch
 * ran to its end. */
#include "opencl/driver.h"

#include <stdio.h>
#include <string.h>

ndlife_status queue_create(struct device *device) {
    struct progress *progress = &device->driver->progress;
    uint32_t words[PROGRESS_WORDS] = {0, 1, [PROGRESS_TWO] = 2};
    memcpy(progress->expected, words, sizeof progress->expected);
    cl_int result;
    progress->memory =
        clCreateBuffer(device->driver->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof words, words, &result);
    TRY(driver_check(device, result, "create a buffer"));
    return queue_match_profiling(device);
}

void queue_release(struct device *device) {
    struct driver *driver = device->driver;
    if (driver->queue) {
        queue_drain(device);
        clReleaseCommandQueue(driver->queue);
    }
    if (driver->progress.memory) clReleaseMemObject(driver->progress.memory);
}

ndlife_status queue_match_profiling(struct device *device) {
    struct driver *driver = device->driver;
    bool timed = device->context->profiling;
    if (driver->queue && driver->profile.is_timed == timed) return NDLIFE_OK;
    TRY(device_finish(device));
    cl_int result;
    cl_command_queue queue =
        clCreateCommandQueue(driver->context, driver->id, timed ? CL_QUEUE_PROFILING_ENABLE : 0, &result);
    TRY(driver_check(device, result, "create a queue"));
    if (driver->queue) clReleaseCommandQueue(driver->queue);
    driver->queue = queue;
    driver->profile.is_timed = timed;
    return NDLIFE_OK;
}

static ndlife_status check_loss(const struct device *device) {
    if (!*device->driver->loss) return NDLIFE_OK;
    return FAIL(device->context, NDLIFE_DEVICE_FAILURE, "%s was lost, with the cells on it: %s", device->name,
                device->driver->loss);
}

ndlife_status queue_begin_command(struct device *device, cl_event **event) {
    struct driver *driver = device->driver;
    if (driver->queued_count == COUNT_OF(driver->queued)) queue_drain(device);
    TRY(check_loss(device));
    if (!driver->queued_count) (void)driver_take_report(driver); /* it was not about a command */
    driver->queued[driver->queued_count] = (struct queued_command){.stage = driver->profile.stage};
    *event = &driver->queued[driver->queued_count].event;
    return NDLIFE_OK;
}

ndlife_status queue_note_command(struct device *device, cl_int result, const char *action) {
    if (!result) device->driver->queued_count++;
    return driver_check(device, result, action);
}

/* Releases the events, and gives the first error among them. Only an error counts, since a driver may be late in
 * marking a command complete. */
static cl_int collect_events(struct device *device) {
    struct driver *driver = device->driver;
    cl_int error = CL_SUCCESS;
    for (const struct queued_command *command = driver->queued; command < driver->queued + driver->queued_count;
         command++) {
        if (!command->event) continue;
        cl_int status = CL_COMPLETE;
        cl_int result = clGetEventInfo(command->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (!error) error = result ? result : MIN(status, CL_COMPLETE);
        profile_add_time(device, command);
        clReleaseEvent(command->event);
    }
    driver->queued_count = 0;
    return error;
}

/* Null if all is well. */
static const char *fault_in_progress(const struct progress *progress) {
    if (!memcmp(progress->seen, progress->expected, sizeof progress->expected)) return NULL;
    if ((progress->seen[0] | progress->seen[1]) & PROGRESS_LOOP_WAS_CUT)
        return "the driver cut a kernel's loop short, so this world is too large for it";
    return "the driver reported success for work that it did not finish";
}

/* `error` is that of the last command, if it was refused. With `may_be_full`, a lack of memory loses nothing. */
static ndlife_status wait_and_check(struct device *device, cl_int error, bool may_be_full, const char *action) {
    struct driver *driver = device->driver;
    struct progress *progress = &driver->progress;
    /* The counters are read last, and zeros are never right, so this also shows that the queue got to its end. */
    memset(progress->seen, 0, sizeof progress->seen);
    if (!error)
        error = clEnqueueReadBuffer(driver->queue, progress->memory, CL_FALSE, 0, sizeof progress->seen, progress->seen,
                                    0, NULL, NULL);
    cl_int finish_error = clFinish(driver->queue), event_error = collect_events(device);
    if (!error) error = finish_error ? finish_error : event_error;
    driver->profile.host_waits++;
    driver->unpaced_bytes = 0;
    if (may_be_full && driver_is_full(error)) return driver_check(device, error, action);

    struct driver_report report = driver_take_report(driver);
    if (error)
        (void)snprintf(driver->loss, sizeof driver->loss, "OpenCL's %s (%d)%s", driver_error_name(error), error,
                       report.text);
    else if (fault_in_progress(progress))
        (void)snprintf(driver->loss, sizeof driver->loss, "%s%s", fault_in_progress(progress), report.text);
    else if (*report.text)
        (void)snprintf(driver->loss, sizeof driver->loss, "a command failed%s", report.text);
    return check_loss(device);
}

ndlife_status queue_await_command(struct device *device, cl_int result, const char *action) {
    bool is_alone = !device->driver->queued_count;
    TRY(queue_note_command(device, result, action));
    return wait_and_check(device, CL_SUCCESS, is_alone, action);
}

ndlife_status queue_await_read(struct device *device, cl_int result) {
    if (!result) return queue_await_command(device, result, "read a buffer");
    return wait_and_check(device, result, !device->driver->queued_count, "read a buffer");
}

void queue_drain(struct device *device) {
    if (device->driver->queued_count) (void)wait_and_check(device, CL_SUCCESS, false, "finish its work");
}

ndlife_status device_finish(struct device *device) {
    queue_drain(device);
    return check_loss(device);
}

ndlife_status device_pace(struct device *device, uint64_t bytes) {
    struct driver *driver = device->driver;
    if (driver->unpaced_bytes + bytes > device->pace_bytes) {
        TRY(device_finish(device));
        TRY(context_check_cancel(device->context));
    }
    driver->unpaced_bytes += bytes;
    return NDLIFE_OK;
}
