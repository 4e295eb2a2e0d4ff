/* Options, devices and rules. */
#include "methods.h"

METHOD(configure) {
    const char *engine, *device, *shape;
    unsigned threads;
    unsigned long long memory;
    ndlife_context *context = self->context;
    return none_if(PARSE("szzIK", &engine, &device, &shape, &threads, &memory) &&
                   CALL(self, ndlife_set_engine(context, engine)) &&
                   (!device || CALL(self, ndlife_set_device(context, device))) &&
                   (!shape || CALL(self, ndlife_set_kernel_shape(context, shape))) &&
                   (!threads || CALL(self, ndlife_set_threads(context, threads))) &&
                   (!memory || CALL(self, ndlife_set_memory(context, memory))));
}

METHOD(spare_memory) {
    return PARSE("") ? PyLong_FromUnsignedLongLong(ndlife_spare_memory(self->context)) : NULL;
}

static void visit_device(void *user, const ndlife_device_info *device) {
    const struct callback *take = user;
    handle_call_back(take->handle, take->function, "(IyysIKO)", device->index, device->name, device->platform,
                     device->type, device->compute_units, (unsigned long long)device->memory_bytes,
                     device->is_default ? Py_True : Py_False);
}

METHOD(list_devices) {
    struct callback take = {.handle = self};
    return none_if(PARSE("O", &take.function) && CALL(self, ndlife_list_devices(self->context, visit_device, &take)));
}

METHOD(named_rules) {
    (void)self;
    size_t count;
    const ndlife_named_rule *named = ndlife_named_rules(&count);
    PyObject *list = PARSE("") ? PyList_New((Py_ssize_t)count) : NULL;
    for (size_t i = 0; list && i < count; i++, named++) {
        PyObject *fields = Py_BuildValue("ssIsIdI", named->name, named->rule, named->dims, named->grid, named->side,
                                         named->density, named->generations);
        if (!fields || PyList_SetItem(list, (Py_ssize_t)i, fields)) Py_CLEAR(list);
    }
    return list;
}

METHOD(rule_dims) {
    (void)self;
    const char *rule;
    return PARSE("z;rule must be a string", &rule) ? PyLong_FromUnsignedLong(ndlife_rule_dims(rule)) : NULL;
}

METHOD(check_rule) {
    const char *rule;
    return none_if(PARSE("s", &rule) && CALL(self, ndlife_rule_check(self->context, rule, dims_of(self))));
}

PyMethodDef context_methods[] = {
    ROW(configure), ROW(spare_memory), ROW(list_devices), ROW(named_rules), ROW(rule_dims), ROW(check_rule), {0},
};
