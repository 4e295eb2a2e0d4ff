/* What a world holds: its measures, its objects and its cells. */
#include "methods.h"
#include "util/macros.h"
#include "util/speed.h"

enum { BATCH_NUMBERS = 1 << 17 };

METHOD(dims) {
    return PARSE("") ? PyLong_FromUnsignedLong(dims_of(self)) : NULL;
}

METHOD(rule) {
    return PARSE("") ? PyUnicode_FromString(ndlife_world_rule(self->world)) : NULL;
}

METHOD(states) {
    return PARSE("") ? PyLong_FromUnsignedLong(ndlife_world_states(self->world)) : NULL;
}

METHOD(grid) {
    uint64_t sides[NDLIFE_MAX_DIMS];
    ndlife_world_grid(self->world, sides);
    return PARSE("") ? Py_BuildValue("y#", sides, cell_bytes(self)) : NULL;
}

METHOD(generation) {
    if (!PARSE("") || !handle_is_usable(self)) return NULL;
    return PyLong_FromUnsignedLongLong(ndlife_world_generation(self->world));
}

METHOD(engine_and_device) {
    if (!PARSE("") || !handle_is_usable(self)) return NULL;
    return Py_BuildValue("sy", ndlife_world_engine(self->world), ndlife_world_device(self->world));
}

METHOD(population) {
    const char *decimal;
    if (!PARSE("") || !CALL(self, ndlife_world_population_text(self->world, &decimal))) return NULL;
    return PyLong_FromString(decimal, NULL, 10);
}

METHOD(count) {
    struct box box;
    uint64_t cells;
    if (!PARSE("z#", &box.min, &box.bytes)) return NULL;
    if (!CALL(self, ndlife_world_count(self->world, box.min, max_of(self, &box), &cells))) return NULL;
    return PyLong_FromUnsignedLongLong(cells);
}

METHOD(density) {
    struct box box;
    const uint64_t *sides;
    Py_ssize_t bytes, bins;
    if (!PARSE("y#y#n", &box.min, &box.bytes, &sides, &bytes, &bins)) return NULL;
    PyObject *counts = PyByteArray_FromStringAndSize(NULL, bins * (Py_ssize_t)sizeof(uint64_t));
    void *memory = counts ? PyByteArray_AsString(counts) : NULL;
    if (counts &&
        !CALL(self, ndlife_world_density(self->world, box.min, max_of(self, &box), sides, memory, (size_t)bins)))
        Py_CLEAR(counts);
    return counts;
}

METHOD(count_states) {
    uint64_t counts[NDLIFE_MAX_STATES];
    if (!PARSE("") || !CALL(self, ndlife_world_count_states(self->world, NULL, NULL, counts))) return NULL;
    return Py_BuildValue("y#", counts, (Py_ssize_t)((ndlife_world_states(self->world) - 1) * sizeof *counts));
}

METHOD(bounds) {
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    if (!PARSE("") || !CALL(self, ndlife_world_bounds(self->world, min, max))) return NULL;
    return Py_BuildValue("y#y#", min, cell_bytes(self), max, cell_bytes(self));
}

METHOD(digest) {
    uint64_t sum;
    if (!PARSE("") || !CALL(self, ndlife_world_digest(self->world, &sum))) return NULL;
    return PyLong_FromUnsignedLongLong(sum);
}

METHOD(identify) {
    unsigned long long given = 0;
    if (!PARSE("|K", &given)) return NULL;
    uint64_t limit = given;
    const uint64_t *chosen = PyTuple_Size(arguments) ? &limit : NULL;
    ndlife_identity found;
    if (!CALL(self, ndlife_world_identify(self->world, chosen, &found))) return NULL;
    return Py_BuildValue("sKy#Kz", ndlife_kind_name(found.kind), (unsigned long long)found.period, found.shift,
                         cell_bytes(self), (unsigned long long)found.first_generation, ndlife_stop_name(found.gave_up));
}

/* ---- Objects ---- */

/* Of a counted or a placed object. The text lasts to the end of the statement. */
#define SPEED(self, object)                                                                                            \
    ((object)->kind == NDLIFE_KIND_SPACESHIP ? speed_of((object)->shift, (object)->period, dims_of(self)).text : NULL)

static ndlife_status pass_on_census(struct handle *self, uint64_t max_period, PyObject *take, uint64_t *unsettled) {
    ndlife_census *found;
    TRY(ndlife_world_census(self->world, max_period, &found));
    *unsettled = ndlife_census_unsettled(found);
    ndlife_status status = NDLIFE_OK;
    const ndlife_object *object;
    for (size_t i = 0; !status && (object = ndlife_census_object(found, i)); i++)
        status =
            handle_call_back(self, take, "(szsKy#zKK)", object->code, object->name, ndlife_kind_name(object->kind),
                             (unsigned long long)object->period, object->shift, cell_bytes(self), SPEED(self, object),
                             (unsigned long long)object->population, (unsigned long long)object->count);
    ndlife_census_free(found);
    return status;
}

METHOD(census) {
    unsigned long long max_period;
    PyObject *take;
    uint64_t unsettled = 0;
    if (!PARSE("KO", &max_period, &take) || !CALL(self, pass_on_census(self, max_period, take, &unsettled)))
        return NULL;
    return PyLong_FromUnsignedLongLong(unsettled);
}

static ndlife_status visit_object(void *user, const ndlife_placed_object *object) {
    const struct callback *take = user;
    Py_ssize_t bytes = cell_bytes(take->handle), count = (Py_ssize_t)object->population;
    return handle_call_back(take->handle, take->function, "(zzsKzy#y#y#y#y#)", object->code, object->name,
                            ndlife_kind_name(object->kind), (unsigned long long)object->period,
                            SPEED(take->handle, object), object->shift, bytes, object->min, bytes, object->max, bytes,
                            object->cells, count * bytes, object->states, count);
}

METHOD(visit_objects) {
    unsigned long long max_period;
    struct callback take = {.handle = self};
    return none_if(PARSE("KO", &max_period, &take.function) &&
                   CALL(self, ndlife_world_visit_objects(self->world, max_period, visit_object, &take)));
}

/* ---- Cells ---- */

struct batch {
    int64_t cells[BATCH_NUMBERS];
    uint8_t states[BATCH_NUMBERS];
};

static ndlife_status pass_on_cells(struct handle *self, const struct box *box, struct batch *batch, PyObject *take) {
    ndlife_cursor *cursor;
    ndlife_status status = ndlife_world_read(self->world, box->min, max_of(self, box), &cursor);
    for (size_t count; !status;) {
        status = ndlife_cursor_next_states(cursor, batch->cells, batch->states, BATCH_NUMBERS / dims_of(self), &count);
        if (status || !count) break;
        status = handle_call_back(self, take, "(y#y#)", batch->cells, (Py_ssize_t)count * cell_bytes(self),
                                  batch->states, (Py_ssize_t)count);
    }
    ndlife_cursor_free(cursor);
    return status;
}

METHOD(read_cells) {
    struct box box;
    PyObject *take;
    if (!PARSE("z#O", &box.min, &box.bytes, &take)) return NULL;
    struct batch *batch = PyMem_Malloc(sizeof *batch);
    if (!batch) return PyErr_NoMemory();
    bool succeeded = CALL(self, pass_on_cells(self, &box, batch, take));
    PyMem_Free(batch);
    return none_if(succeeded);
}

PyMethodDef query_methods[] = {
    ROW(dims),
    ROW(rule),
    ROW(states),
    ROW(grid),
    ROW(generation),
    ROW(engine_and_device),
    ROW(population),
    ROW(count),
    ROW(density),
    ROW(count_states),
    ROW(bounds),
    ROW(digest),
    ROW(identify),
    ROW(census),
    ROW(visit_objects),
    ROW(read_cells),
    {0},
};
