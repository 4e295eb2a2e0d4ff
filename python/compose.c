/* Composing worlds. The first four methods make this handle's world from those of others. */
#include "methods.h"
#include "util/macros.h"

#define HANDLE(other) Py_TYPE(&self->base), (other)
#define CALL_READING(other, call) (handle_borrow(self, other) && after_reading(self, other, CALL(self, call)))

static bool after_reading(const struct handle *self, struct handle *other, bool succeeded) {
    handle_give_back(self, other);
    return succeeded;
}

static bool parse_transform(struct handle *self, PyObject *arguments, struct handle **other,
                            ndlife_transform *transform) {
    const char *offset;
    Py_ssize_t bytes;
    *transform = (ndlife_transform){0};
    if (!PARSE("O!zy#", HANDLE(other), &transform->turn, &offset, &bytes)) return false;
    memcpy(transform->offset, offset, MIN((size_t)bytes, sizeof transform->offset));
    return true;
}

METHOD(transform) {
    struct handle *source;
    ndlife_transform given;
    return none_if(parse_transform(self, arguments, &source, &given) &&
                   CALL_READING(source, ndlife_world_transform(self->context, source->world, &given, &self->world)));
}

METHOD(crop) {
    struct handle *source;
    struct box box;
    return none_if(PARSE("O!z#", HANDLE(&source), &box.min, &box.bytes) &&
                   CALL_READING(source, ndlife_world_crop(self->context, source->world, box.min, max_of(source, &box),
                                                          &self->world)));
}

METHOD(combine) {
    struct handle *first, *second;
    unsigned operation;
    if (!PARSE("O!IO!", HANDLE(&first), &operation, HANDLE(&second)) || !handle_borrow(self, first)) return NULL;
    bool succeeded =
        first == second
            ? CALL(self, ndlife_world_combine(self->context, first->world, operation, first->world, &self->world))
            : CALL_READING(second,
                           ndlife_world_combine(self->context, first->world, operation, second->world, &self->world));
    return none_if(after_reading(self, first, succeeded));
}

METHOD(with_rule) {
    struct handle *source;
    const char *rule;
    return none_if(PARSE("O!s", HANDLE(&source), &rule) &&
                   CALL_READING(source, ndlife_world_with_rule(self->context, source->world, rule, &self->world)));
}

METHOD(place) {
    struct handle *pattern;
    ndlife_transform given;
    return none_if(parse_transform(self, arguments, &pattern, &given) &&
                   CALL_READING(pattern, ndlife_world_place(self->world, pattern->world, &given)));
}

METHOD(equal) {
    struct handle *other;
    bool are_equal;
    if (!PARSE("O!", HANDLE(&other))) return NULL;
    if (!CALL_READING(other, ndlife_world_equal(self->world, other->world, &are_equal))) return NULL;
    return PyBool_FromLong(are_equal);
}

static ndlife_status visit_turn(void *user, const char *turn) {
    const struct callback *take = user;
    return handle_call_back(take->handle, take->function, "(s)", turn);
}

METHOD(orientations) {
    struct callback take = {.handle = self};
    return none_if(PARSE("O", &take.function) && CALL(self, ndlife_world_orientations(self->world, visit_turn, &take)));
}

PyMethodDef compose_methods[] = {
    ROW(transform), ROW(crop), ROW(combine), ROW(with_rule), ROW(place), ROW(equal), ROW(orientations), {0},
};
