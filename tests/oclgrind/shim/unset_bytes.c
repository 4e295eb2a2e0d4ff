/* Stops two kinds of false alarm in Oclgrind 21.10's check for unset values, by wrapping OpenCL calls at link time.
 * A store from the host shrinks its record of the buffer to the bytes stored, so here the whole buffer is then stored
 * again, and counts as set. A new buffer inherits the record of a released one, so here none is released. */
#include <CL/cl.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker dictates the names */
__typeof__(clEnqueueWriteBuffer) __real_clEnqueueWriteBuffer;
__typeof__(clEnqueueCopyBuffer) __real_clEnqueueCopyBuffer;

#define EVENT_PARAMETERS cl_uint count, const cl_event *events, cl_event *event

static cl_int then_store_whole(cl_int result, cl_command_queue queue, cl_mem buffer) {
    size_t bytes = 0;
    if (!result) result = clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (result) return result;
    void *contents = malloc(bytes);
    result = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL);
    if (!result) result = __real_clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL);
    free(contents);
    return result;
}

cl_int __wrap_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool waits, size_t offset, size_t bytes,
                                   const void *from, EVENT_PARAMETERS) {
    if (bytes == 1) return CL_SUCCESS; /* buffer_create's touch: a new buffer must stay unset */
    cl_int result = __real_clEnqueueWriteBuffer(queue, to, waits, offset, bytes, from, count, events, event);
    return then_store_whole(result, queue, to);
}

cl_int __wrap_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                                  size_t bytes, EVENT_PARAMETERS) {
    cl_int result = __real_clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, count, events, event);
    return then_store_whole(result, queue, to);
}

cl_int __wrap_clReleaseMemObject(cl_mem buffer) {
    (void)buffer;
    return CL_SUCCESS;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
