/* What is known of the command queue. A refused command leaves it sound. After a failed wait nobody knows which of the
 * commands ran, so the device counts as lost and takes no more, though its driver may. */
#include "opencl/driver.h"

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

ndlife_status queue_check(const struct device *device) {
    if (!device->driver->loss) return NDLIFE_OK;
    return FAIL(device->context, NDLIFE_DEVICE_FAILURE, "%s was lost, with the cells on it, to OpenCL's %s (%d)",
                device->name, driver_error_name(device->driver->loss), device->driver->loss);
}

ndlife_status queue_note_command(struct device *device, cl_int result, const char *action) {
    if (!result) device->driver->is_busy = true;
    return driver_check(device, result, action);
}

ndlife_status queue_note_wait(struct device *device, cl_int result, const char *action) {
    struct driver *driver = device->driver;
    if (result) clFinish(driver->queue); /* commands may still be using memory that is about to be freed */
    if (result && !driver->loss && (driver->is_busy || !driver_is_full(result))) driver->loss = result;
    driver->is_busy = false;
    driver->profile.host_waits++;
    profile_collect(device);
    return driver->loss ? queue_check(device) : driver_check(device, result, action);
}

ndlife_status queue_await_command(struct device *device, cl_int result, const char *action) {
    TRY(driver_check(device, result, action));
    return queue_note_wait(device, clFinish(device->driver->queue), action);
}

void queue_drain(struct device *device) {
    if (device->driver->is_busy) (void)queue_await_command(device, CL_SUCCESS, "finish its work");
    profile_collect(device);
}

ndlife_status device_finish(struct device *device) {
    queue_drain(device);
    return queue_check(device);
}
