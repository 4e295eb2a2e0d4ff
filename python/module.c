/* ndlife._native, whose one class is Handle. */
#include "methods.h"

static PyMethodDef *const tables[] = {context_methods, world_methods, compose_methods, query_methods, file_methods,
                                      search_methods,  NULL};
static PyType_Slot slots[] = {{Py_tp_new, handle_new}, {Py_tp_dealloc, handle_free}, {0}};
static PyType_Spec handle_type = {"ndlife._native.Handle", sizeof(struct handle), 0, Py_TPFLAGS_DEFAULT, slots};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ndlife._native", .m_size = -1};

static PyObject *make_type(void) {
    PyObject *type = PyType_FromSpec(&handle_type);
    for (PyMethodDef *const *table = tables; *table; table++)
        for (PyMethodDef *row = *table; type && row->ml_name; row++) {
            PyObject *method = PyDescr_NewMethod((PyTypeObject *)type, row);
            if (!method || PyObject_SetAttrString(type, row->ml_name, method)) Py_CLEAR(type);
            Py_XDECREF(method);
        }
    return type;
}

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? make_type() : NULL;
    if (!type || PyObject_SetAttrString(module, "Handle", type) ||
        PyModule_AddStringConstant(module, "VERSION", ndlife_version()))
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
