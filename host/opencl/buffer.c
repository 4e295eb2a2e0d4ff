/* Device buffers, under the memory budget. */
#include "base/memory.h"
#include "opencl/driver.h"
#include "opencl/profile.h"

/* OpenCL refuses an empty buffer. */
static size_t allocated_bytes(const struct buffer *buffer) {
    return MAX(buffer->bytes, 1);
}

static ndlife_status create_memory(struct device *device, struct buffer *buffer, void *over) {
    cl_mem_flags flags = CL_MEM_READ_WRITE | (over ? CL_MEM_USE_HOST_PTR : 0);
    cl_int result;
    buffer->memory = clCreateBuffer(device->driver->context, flags, allocated_bytes(buffer), over, &result);
    return driver_check(device, result, "create a buffer");
}

/* The host's allocator gives huge pages, and hands a freed block back to the system; POCL's does neither. */
static ndlife_status create_on_host(struct device *device, struct buffer *buffer) {
    size_t alignment = device->driver->alignment;
    char *block = memory_new(device->context, allocated_bytes(buffer) + alignment, 1);
    if (!block) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = create_memory(device, buffer, block + -(uintptr_t)block % alignment);
    if (status)
        memory_free(device->context, block);
    else
        buffer->host_block = block;
    return status;
}

static ndlife_status charge(struct device *device, size_t bytes) {
    struct driver *driver = device->driver;
    if (bytes > driver->memory_cap - driver->memory_used)
        return FAIL(device->context, NDLIFE_OUT_OF_MEMORY,
                    "out of memory on %s: %s more are needed, with %s of %s in use", device->name,
                    bytes_in_words(bytes).text, bytes_in_words(driver->memory_used).text,
                    bytes_in_words(driver->memory_cap).text);
    if (device->shares_host_memory)
        TRY(memory_charge(device->context, bytes));
    else
        memory_note_elsewhere(device->context, driver->memory_used + bytes);
    driver->memory_used += bytes;
    return NDLIFE_OK;
}

static void refund(struct device *device, size_t bytes) {
    device->driver->memory_used -= bytes;
    if (device->shares_host_memory)
        memory_refund(device->context, bytes);
    else
        memory_note_elsewhere(device->context, device->driver->memory_used);
}

static ndlife_status create_on_device(struct device *device, struct buffer *buffer) {
    size_t bytes = allocated_bytes(buffer);
    TRY(device_finish(device)); /* so that a failure below is this buffer's alone, and loses nothing */
    TRY(charge(device, bytes));
    ndlife_status status = create_memory(device, buffer, NULL);
    if (status) {
        refund(device, bytes);
        return status;
    }
    /* Drivers allocate at first use, which would put the failure in the middle of a step. */
    cl_event *event;
    TRY(queue_begin_command(device, &event));
    cl_int result =
        clEnqueueWriteBuffer(device->driver->queue, buffer->memory, CL_FALSE, bytes - 1, 1, "", 0, NULL, event);
    return queue_await_command(device, result, "allocate a buffer");
}

ndlife_status buffer_create(struct device *device, size_t bytes, struct buffer *buffer) {
    *buffer = (struct buffer){0};
    if (bytes > device->max_buffer_bytes)
        return FAIL(device->context, NDLIFE_OUT_OF_MEMORY,
                    "out of memory: %s allows buffers of %s, and one of %s is needed", device->name,
                    bytes_in_words(device->max_buffer_bytes).text, bytes_in_words(bytes).text);
    buffer->bytes = bytes;
    ndlife_status status = device->driver->is_cpu ? create_on_host(device, buffer) : create_on_device(device, buffer);
    if (status) buffer_release(device, buffer);
    return status;
}

ndlife_status buffer_borrow(struct device *device, void *memory, size_t bytes, struct buffer *buffer) {
    *buffer = (struct buffer){.bytes = bytes, .is_borrowed = true};
    return create_memory(device, buffer, memory);
}

void buffer_release(struct device *device, struct buffer *buffer) {
    if (buffer->memory) {
        queue_drain(device); /* queued work would keep the memory, or use it once freed */
        clReleaseMemObject(buffer->memory);
        if (buffer->host_block)
            memory_free(device->context, buffer->host_block);
        else if (!buffer->is_borrowed)
            refund(device, allocated_bytes(buffer));
    }
    *buffer = (struct buffer){0};
}

static ndlife_status begin_transfer(struct device *device, size_t bytes, cl_event **event) {
    profile_add_bytes(device, bytes);
    return queue_begin_command(device, event);
}

static cl_int enqueue_write(struct device *device, struct buffer buffer, size_t offset, size_t bytes, const void *from,
                            cl_event *event) {
    profile_add_transfer(device, bytes, 0);
    return clEnqueueWriteBuffer(device->driver->queue, buffer.memory, CL_FALSE, offset, bytes, from, 0, NULL, event);
}

ndlife_status buffer_write(struct device *device, struct buffer buffer, size_t offset, size_t bytes, const void *from) {
    if (!bytes) return NDLIFE_OK;
    cl_event *event;
    TRY(begin_transfer(device, bytes, &event));
    return queue_await_command(device, enqueue_write(device, buffer, offset, bytes, from, event), "write a buffer");
}

ndlife_status buffer_send(struct device *device, struct buffer buffer, size_t offset, size_t bytes, const void *from) {
    if (!bytes) return NDLIFE_OK;
    cl_event *event;
    TRY(begin_transfer(device, bytes, &event));
    return queue_note_command(device, enqueue_write(device, buffer, offset, bytes, from, event), "write a buffer");
}

ndlife_status buffer_read(struct device *device, struct buffer buffer, size_t offset, size_t bytes, void *to) {
    if (!bytes) return NDLIFE_OK;
    cl_event *event;
    TRY(begin_transfer(device, bytes, &event));
    profile_add_transfer(device, 0, bytes);
    cl_int result =
        clEnqueueReadBuffer(device->driver->queue, buffer.memory, CL_FALSE, offset, bytes, to, 0, NULL, event);
    return queue_await_read(device, result);
}

ndlife_status buffer_synchronise(struct device *device, struct buffer buffer, void *memory) {
    cl_event *event;
    TRY(begin_transfer(device, 0, &event));
    cl_int result =
        clEnqueueReadBuffer(device->driver->queue, buffer.memory, CL_FALSE, 0, buffer.bytes, memory, 0, NULL, event);
    return queue_note_command(device, result, "read a buffer");
}

ndlife_status buffer_copy(struct device *device, struct buffer from, size_t from_offset, struct buffer to,
                          size_t to_offset, size_t bytes) {
    if (!bytes) return NDLIFE_OK;
    cl_event *event;
    TRY(begin_transfer(device, 2 * bytes, &event));
    cl_int result = clEnqueueCopyBuffer(device->driver->queue, from.memory, to.memory, from_offset, to_offset, bytes, 0,
                                        NULL, event);
    return queue_note_command(device, result, "copy a buffer");
}

/* clEnqueueFillBuffer is reported to be unsynchronised on macOS, and to hang past 2^31 bytes on NVIDIA. */
ndlife_status buffer_zero(struct device *device, struct buffer buffer, size_t offset, size_t bytes) {
    static const char zeros[4096];
    for (size_t done = 0; done < bytes; done += sizeof zeros)
        TRY(buffer_send(device, buffer, offset + done, MIN(bytes - done, sizeof zeros), zeros));
    return NDLIFE_OK;
}
