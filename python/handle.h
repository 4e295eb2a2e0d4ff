/* A context and its one world, as a Python object, and the way to call the library on them. */
#ifndef NDLIFE_PYTHON_HANDLE_H
#define NDLIFE_PYTHON_HANDLE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "ndlife.h"

struct handle {
    PyObject base;
    ndlife_context *context;
    ndlife_world *world;   /* null until it is made or loaded */
    ndlife_search *search; /* in place of a world */
    PyObject *warn;        /* takes the text of each warning */
    pid_t process;         /* the one that has the context's threads */

    bool busy;               /* during a call to the library; the members below describe that call */
    PyThreadState *thread;   /* saved when the GIL was released */
    bool raised;             /* Python code that ran meanwhile left an exception */
    double next_signal_poll; /* in seconds */
};

PyObject *handle_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords);
void handle_free(PyObject *object);

/* False, with an exception, in a forked process or in the middle of another call. */
bool handle_is_usable(const struct handle *self);

/* Evaluates `call` without the GIL, running signal handlers meanwhile. False, with an exception, if either failed. */
#define CALL(self, call) (handle_begin(self) && handle_finish(self, call))
bool handle_begin(struct handle *self);
bool handle_finish(struct handle *self, ndlife_status status);

/* Lets the calls of `self` read the world of another handle, until it is given back. False, with an exception, if that
 * is not usable. A handle may borrow itself. */
bool handle_borrow(struct handle *self, struct handle *other);
void handle_give_back(const struct handle *self, struct handle *other);

/* During a call, passes arguments built as by Py_BuildValue to a Python function. An exception cancels the call. */
ndlife_status handle_call_back(struct handle *self, PyObject *function, const char *tuple_format, ...);

/* The same for a function that is asked for up to `capacity` bytes, and returns them. */
ndlife_status handle_fetch(struct handle *self, PyObject *function, void *bytes, size_t capacity, size_t *got);

#endif
