/* OpenCL's error codes, as statuses and messages. */
#include "opencl/driver.h"

#include <stdio.h>
#include <string.h>

#define NAMED(code)                                                                                                    \
    case code: return #code

const char *driver_error_name(cl_int error) {
    switch (error) {
        NAMED(CL_DEVICE_NOT_FOUND);
        NAMED(CL_DEVICE_NOT_AVAILABLE);
        NAMED(CL_COMPILER_NOT_AVAILABLE);
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAMED(CL_OUT_OF_RESOURCES);
        NAMED(CL_OUT_OF_HOST_MEMORY);
        NAMED(CL_MEM_COPY_OVERLAP);
        NAMED(CL_BUILD_PROGRAM_FAILURE);
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAMED(CL_DEVICE_PARTITION_FAILED);
        NAMED(CL_INVALID_VALUE);
        NAMED(CL_INVALID_PLATFORM);
        NAMED(CL_INVALID_DEVICE);
        NAMED(CL_INVALID_CONTEXT);
        NAMED(CL_INVALID_COMMAND_QUEUE);
        NAMED(CL_INVALID_HOST_PTR);
        NAMED(CL_INVALID_MEM_OBJECT);
        NAMED(CL_INVALID_BUILD_OPTIONS);
        NAMED(CL_INVALID_PROGRAM);
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE);
        NAMED(CL_INVALID_KERNEL_NAME);
        NAMED(CL_INVALID_KERNEL);
        NAMED(CL_INVALID_ARG_INDEX);
        NAMED(CL_INVALID_ARG_VALUE);
        NAMED(CL_INVALID_ARG_SIZE);
        NAMED(CL_INVALID_KERNEL_ARGS);
        NAMED(CL_INVALID_WORK_GROUP_SIZE);
        NAMED(CL_INVALID_WORK_ITEM_SIZE);
        NAMED(CL_INVALID_OPERATION);
        NAMED(CL_INVALID_BUFFER_SIZE);
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE);
    default: return "error";
    }
}

bool driver_is_full(cl_int error) {
    return error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY;
}

/* The callback is meant for errors, but Apple's driver also sends it warnings. */
void CL_CALLBACK driver_note_report(const char *text, const void *details, size_t detail_bytes, void *driver) {
    (void)details, (void)detail_bytes;
    struct driver *self = driver;
    if (!text || strcasestr(text, "warning")) return;
    pthread_mutex_lock(&self->report_lock);
    if (!*self->report.text)
        (void)snprintf(self->report.text, sizeof self->report.text, "; the driver says: %.*s",
                       (int)strcspn(text, "\r\n"), text);
    pthread_mutex_unlock(&self->report_lock);
}

struct driver_report driver_take_report(struct driver *driver) {
    pthread_mutex_lock(&driver->report_lock);
    struct driver_report report = driver->report;
    *driver->report.text = '\0';
    pthread_mutex_unlock(&driver->report_lock);
    return report;
}

ndlife_status driver_check(const struct device *device, cl_int result, const char *action) {
    if (result == CL_SUCCESS) return NDLIFE_OK;
    bool is_full = driver_is_full(result);
    return FAIL(device->context, is_full ? NDLIFE_OUT_OF_MEMORY : NDLIFE_DEVICE_FAILURE,
                "%sOpenCL failed to %s on %s: %s (%d)%s", is_full ? "out of memory: " : "", action, device->name,
                driver_error_name(result), result, driver_take_report(device->driver).text);
}
