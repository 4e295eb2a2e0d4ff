/* What the methods of Handle share. They are the library's calls, one for one. The package checks the arguments, and
 * _native.pyi lists them. Arrays are passed as bytes, and a box as its min followed by its max. */
#ifndef NDLIFE_PYTHON_METHODS_H
#define NDLIFE_PYTHON_METHODS_H

#include "handle.h"

#define METHOD(name) static PyObject *name(struct handle *self, PyObject *arguments)
#define PARSE(...) PyArg_ParseTuple(arguments, __VA_ARGS__)

/* Each file ends with a table of its methods, and module.c joins the tables. */
#define ROW(name)                                                                                                      \
    { #name, (PyCFunction)(name), METH_VARARGS, NULL }
extern PyMethodDef context_methods[], world_methods[], compose_methods[], query_methods[], file_methods[],
    search_methods[];

/* A Python function, as the `user` of one of the library's callbacks. */
struct callback {
    struct handle *handle;
    PyObject *function;
};

static inline PyObject *none_if(bool succeeded) {
    return succeeded ? Py_BuildValue("") : NULL;
}

static inline unsigned dims_of(const struct handle *self) {
    return ndlife_world_dims(self->world);
}

static inline Py_ssize_t cell_bytes(const struct handle *self) {
    return (Py_ssize_t)(dims_of(self) * sizeof(int64_t));
}

struct box {
    const int64_t *min; /* null for the whole lattice */
    Py_ssize_t bytes;
};

static inline const int64_t *max_of(const struct handle *self, const struct box *box) {
    return box->min ? box->min + dims_of(self) : NULL;
}

#endif
