#include "handle.h"

#include "util/clock.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

/* Each poll takes the GIL, for which another thread may keep us waiting 5 ms. */
#define SIGNAL_POLL_SECONDS 0.1

static bool is_cancelled(void *user) {
    struct handle *self = user;
    /* A signal that woke a blocked call must be seen before the call blocks again. */
    if (self->raised || (errno != EINTR && clock_seconds() < self->next_signal_poll)) return self->raised;
    PyEval_RestoreThread(self->thread);
    self->raised = PyErr_CheckSignals() < 0;
    self->thread = PyEval_SaveThread();
    self->next_signal_poll = clock_seconds() + SIGNAL_POLL_SECONDS;
    errno = 0;
    return self->raised;
}

ndlife_status handle_call_back(struct handle *self, PyObject *function, const char *tuple_format, ...) {
    if (self->raised) return NDLIFE_CANCELLED;
    PyEval_RestoreThread(self->thread);
    va_list values;
    va_start(values, tuple_format);
    PyObject *arguments = Py_VaBuildValue(tuple_format, values);
    va_end(values);
    PyObject *result = arguments ? PyObject_CallObject(function, arguments) : NULL;
    self->raised = !result;
    Py_XDECREF(arguments);
    Py_XDECREF(result);
    self->thread = PyEval_SaveThread();
    return self->raised ? NDLIFE_CANCELLED : NDLIFE_OK;
}

ndlife_status handle_fetch(struct handle *self, PyObject *function, void *bytes, size_t capacity, size_t *got) {
    if (self->raised) return NDLIFE_CANCELLED;
    PyEval_RestoreThread(self->thread);
    PyObject *result = PyObject_CallFunction(function, "n", (Py_ssize_t)capacity);
    char *fetched;
    Py_ssize_t size;
    self->raised = !result || PyBytes_AsStringAndSize(result, &fetched, &size) < 0;
    if (!self->raised) {
        *got = (size_t)size < capacity ? (size_t)size : capacity;
        memcpy(bytes, fetched, *got);
    }
    Py_XDECREF(result);
    self->thread = PyEval_SaveThread();
    return self->raised ? NDLIFE_CANCELLED : NDLIFE_OK;
}

static void pass_on_warning(void *user, const char *message) {
    struct handle *self = user;
    handle_call_back(self, self->warn, "(y)", message);
}

static void direct_callbacks(ndlife_context *context, struct handle *caller) {
    ndlife_set_cancel(context, is_cancelled, caller);
    ndlife_set_warning(context, pass_on_warning, caller);
}

bool handle_is_usable(const struct handle *self) {
    const char *fault = self->process != getpid() ? "a world cannot be used across a fork; pickle it instead"
                        : self->busy              ? "the world is in the middle of another call"
                                                  : NULL;
    if (fault) PyErr_SetString(PyExc_RuntimeError, fault);
    return !fault;
}

bool handle_borrow(struct handle *self, struct handle *other) {
    if (!handle_is_usable(other)) return false;
    other->busy = other != self;
    direct_callbacks(other->context, self);
    return true;
}

void handle_give_back(const struct handle *self, struct handle *other) {
    if (other != self) other->busy = false;
    direct_callbacks(other->context, other);
}

bool handle_begin(struct handle *self) {
    if (!handle_is_usable(self)) return false;
    self->busy = true;
    self->raised = false;
    self->next_signal_poll = clock_seconds() + SIGNAL_POLL_SECONDS;
    self->thread = PyEval_SaveThread();
    return true;
}

static PyObject *exception_for(ndlife_status status) {
    switch (status) {
    case NDLIFE_BAD_INPUT: return PyExc_ValueError;
    case NDLIFE_OUT_OF_MEMORY: return PyExc_MemoryError;
    case NDLIFE_IO_FAILURE: return PyExc_OSError;
    case NDLIFE_PIPE_CLOSED: return PyExc_BrokenPipeError;
    case NDLIFE_OUT_OF_RANGE: return PyExc_OverflowError;
    default: return PyExc_RuntimeError;
    }
}

bool handle_finish(struct handle *self, ndlife_status status) {
    PyEval_RestoreThread(self->thread);
    self->busy = false;
    if (self->raised) return false;
    if (status) PyErr_Format(exception_for(status), "%s", ndlife_message(self->context));
    return !status;
}

PyObject *handle_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    PyObject *warn;
    if (!PyArg_ParseTuple(arguments, "O", &warn)) return NULL;
    struct handle *self = (struct handle *)PyType_GenericAlloc(type, 0);
    if (!self) return NULL;
    Py_INCREF(warn);
    self->warn = warn;
    self->process = getpid();
    self->context = ndlife_context_new();
    if (!self->context) {
        Py_DECREF(&self->base);
        return PyErr_NoMemory();
    }
    direct_callbacks(self->context, self);
    return &self->base;
}

void handle_free(PyObject *object) {
    struct handle *self = (struct handle *)object;
    PyObject *type = (PyObject *)Py_TYPE(object);
    if (self->process == getpid()) { /* a forked child would wait for threads that it does not have */
        ndlife_search_free(self->search);
        ndlife_world_free(self->world);
        ndlife_context_free(self->context);
    }
    Py_DECREF(self->warn);
    PyObject_Free(object);
    Py_DECREF(type);
}
