/* ndlife._native: the library's calls, one for one. The package checks the arguments, and _native.pyi lists them.
 * Arrays are passed as bytes, and a box as its min followed by its max. */
#include "handle.h"
#include "util/macros.h"
#include "util/speed.h"

enum { BATCH_NUMBERS = 1 << 17 };

#define METHOD(name) static PyObject *name(struct handle *self, PyObject *arguments)
#define PARSE(...) PyArg_ParseTuple(arguments, __VA_ARGS__)

static PyObject *none_if(bool succeeded) {
    return succeeded ? Py_BuildValue("") : NULL;
}

static unsigned dims_of(const struct handle *self) {
    return ndlife_world_dims(self->world);
}

static Py_ssize_t cell_bytes(const struct handle *self) {
    return (Py_ssize_t)(dims_of(self) * sizeof(int64_t));
}

struct box {
    const int64_t *min; /* null for the whole lattice */
    Py_ssize_t bytes;
};

static const int64_t *max_of(const struct handle *self, const struct box *box) {
    return box->min ? box->min + dims_of(self) : NULL;
}

/* ---- The context ---- */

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

struct device_visit {
    struct handle *handle;
    PyObject *take;
};

static void visit_device(void *user, const ndlife_device_info *device) {
    const struct device_visit *visit = user;
    handle_call_back(visit->handle, visit->take, "(IyysIKO)", device->index, device->name, device->platform,
                     device->type, device->compute_units, (unsigned long long)device->memory_bytes,
                     device->is_default ? Py_True : Py_False);
}

METHOD(list_devices) {
    struct device_visit visit = {.handle = self};
    return none_if(PARSE("O", &visit.take) && CALL(self, ndlife_list_devices(self->context, visit_device, &visit)));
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

/* ---- Making and changing the world ---- */

METHOD(create) {
    unsigned dims;
    const char *rule;
    return none_if(PARSE("Iz", &dims, &rule) && CALL(self, ndlife_world_new(self->context, dims, rule, &self->world)));
}

/* A Python function that reads or writes a file object. It is None for a path. */
struct file_function {
    struct handle *handle;
    PyObject *function;
};

static ndlife_status read_object(void *user, void *bytes, size_t capacity, size_t *got) {
    const struct file_function *file = user;
    return handle_fetch(file->handle, file->function, bytes, capacity, got);
}

static ndlife_status write_object(void *user, const void *bytes, size_t size) {
    const struct file_function *file = user;
    return handle_call_back(file->handle, file->function, "(y#)", bytes, (Py_ssize_t)size);
}

METHOD(load) {
    const char *name, *format, *rule;
    struct file_function file = {.handle = self};
    unsigned dims;
    return none_if(PARSE("yOzIz", &name, &file.function, &format, &dims, &rule) &&
                   CALL(self, file.function == Py_None
                                  ? ndlife_world_load(self->context, name, format, dims, rule, &self->world)
                                  : ndlife_world_load_from(self->context, name, read_object, &file, format, dims, rule,
                                                           &self->world)));
}

METHOD(add) {
    const int64_t *cells;
    const uint8_t *states;
    Py_ssize_t bytes, count;
    return none_if(PARSE("y#z#", &cells, &bytes, &states, &count) &&
                   CALL(self, ndlife_world_add_states(self->world, cells, states, (size_t)(bytes / cell_bytes(self)))));
}

/* The cells are made at once, so that World.soup is the call that runs out of memory or is interrupted. */
METHOD(add_soup) {
    const uint64_t *size;
    Py_ssize_t bytes;
    double density;
    unsigned long long seed, copies, spread;
    return none_if(PARSE("y#dKKK", &size, &bytes, &density, &seed, &copies, &spread) &&
                   CALL(self, ndlife_world_add_soup(self->world, size, (unsigned)((size_t)bytes / sizeof *size),
                                                    density, seed, copies, spread, NULL, NULL)) &&
                   CALL(self, ndlife_world_prepare(self->world, 0)));
}

METHOD(add_swarm) {
    const int64_t *cells;
    const uint8_t *states;
    Py_ssize_t bytes, count;
    int is_turned;
    unsigned long long seed, copies, spread;
    return none_if(
        PARSE("y#y#pKKK", &cells, &bytes, &states, &count, &is_turned, &seed, &copies, &spread) &&
        CALL(self, ndlife_world_add_swarm_states(self->world, cells, states, (size_t)(bytes / cell_bytes(self)),
                                                 is_turned ? NDLIFE_ORIENT_RANDOM : NDLIFE_ORIENT_AS_GIVEN, seed,
                                                 copies, spread, NULL, NULL)) &&
        CALL(self, ndlife_world_prepare(self->world, 0)));
}

METHOD(set_generation) {
    unsigned long long generation;
    if (!PARSE("K", &generation) || !handle_is_usable(self)) return NULL;
    ndlife_world_set_generation(self->world, generation);
    return none_if(true);
}

METHOD(clear) {
    struct box box;
    return none_if(PARSE("z#", &box.min, &box.bytes) &&
                   CALL(self, ndlife_world_clear(self->world, box.min, max_of(self, &box))));
}

METHOD(step) {
    unsigned long long generations;
    return none_if(PARSE("K", &generations) && CALL(self, ndlife_world_step(self->world, generations)));
}

METHOD(prepare) {
    unsigned long long generations;
    return none_if(PARSE("K", &generations) && CALL(self, ndlife_world_prepare(self->world, generations)));
}

METHOD(step_within) {
    unsigned long long generations, least, most;
    ndlife_stop stop;
    if (!PARSE("KKK", &generations, &least, &most)) return NULL;
    if (!CALL(self, ndlife_world_step_within(self->world, generations, least, most, &stop))) return NULL;
    return PyUnicode_FromString(ndlife_stop_name(stop));
}

static ndlife_status step_and_compare(ndlife_world *world, uint64_t *births, uint64_t *deaths) {
    ndlife_world *before;
    ndlife_status status = ndlife_world_copy(world, &before);
    if (!status) status = ndlife_world_step(world, 1);
    if (!status) status = ndlife_world_count_changes(before, world, births, deaths);
    ndlife_world_free(before);
    return status;
}

METHOD(step_counting_changes) {
    uint64_t births = 0, deaths = 0;
    if (!PARSE("") || !CALL(self, step_and_compare(self->world, &births, &deaths))) return NULL;
    return Py_BuildValue("KK", (unsigned long long)births, (unsigned long long)deaths);
}

/* ---- Composing. The first four make this handle's world from those of others. ---- */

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

struct turn_visit {
    struct handle *handle;
    PyObject *take;
};

static ndlife_status visit_turn(void *user, const char *turn) {
    const struct turn_visit *visit = user;
    return handle_call_back(visit->handle, visit->take, "(s)", turn);
}

METHOD(orientations) {
    struct turn_visit visit = {.handle = self};
    return none_if(PARSE("O", &visit.take) && CALL(self, ndlife_world_orientations(self->world, visit_turn, &visit)));
}

/* ---- Queries ---- */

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

struct object_visit {
    struct handle *handle;
    PyObject *take;
};

static ndlife_status visit_object(void *user, const ndlife_placed_object *object) {
    const struct object_visit *visit = user;
    Py_ssize_t bytes = cell_bytes(visit->handle), count = (Py_ssize_t)object->population;
    return handle_call_back(visit->handle, visit->take, "(zzsKzy#y#y#y#y#)", object->code, object->name,
                            ndlife_kind_name(object->kind), (unsigned long long)object->period,
                            SPEED(visit->handle, object), object->shift, bytes, object->min, bytes, object->max, bytes,
                            object->cells, count * bytes, object->states, count);
}

METHOD(visit_objects) {
    unsigned long long max_period;
    struct object_visit visit = {.handle = self};
    return none_if(PARSE("KO", &max_period, &visit.take) &&
                   CALL(self, ndlife_world_visit_objects(self->world, max_period, visit_object, &visit)));
}

/* ---- Reading cells and saving ---- */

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

/* What is null is left at its default. */
struct picture {
    const unsigned *size, *axes;
    const double *angle;
    Py_ssize_t size_bytes, axes_bytes, angle_bytes;
    const char *view, *colour, *caption;
    unsigned turntable;
    int is_dark, is_bare;
    double frames_a_second;
};

/* For the format "O&". The picture points into the tuple. */
static int parse_picture(PyObject *arguments, struct picture *picture) {
    return PARSE("z#zz#z#Izpzpd;a picture's view and caption must be strings, and its fps a number", &picture->size,
                 &picture->size_bytes, &picture->view, &picture->axes, &picture->axes_bytes, &picture->angle,
                 &picture->angle_bytes, &picture->turntable, &picture->colour, &picture->is_dark, &picture->caption,
                 &picture->is_bare, &picture->frames_a_second);
}

static ndlife_status set_picture(ndlife_output *output, const struct picture *picture) {
    unsigned axis_count = (unsigned)((size_t)picture->axes_bytes / sizeof *picture->axes);
    ndlife_status status = ndlife_output_set_bare(output, picture->is_bare);
    if (!status) status = ndlife_output_set_caption(output, picture->caption);
    if (!status) status = ndlife_output_set_dark(output, picture->is_dark);
    if (!status) status = ndlife_output_set_frame_rate(output, picture->frames_a_second);
    if (!status) status = ndlife_output_set_turntable(output, picture->turntable);
    if (!status && picture->colour) status = ndlife_output_set_colour(output, picture->colour);
    if (!status && picture->size) status = ndlife_output_set_size(output, picture->size[0], picture->size[1]);
    if (!status && picture->view) status = ndlife_output_set_view(output, picture->view);
    if (!status && picture->axes) status = ndlife_output_set_axes(output, picture->axes, axis_count);
    if (!status && picture->angle) status = ndlife_output_set_angle(output, picture->angle[0], picture->angle[1]);
    return status;
}

struct run {
    unsigned long long generations, every;
};

/* With a run, the file is an animation of it. */
static ndlife_status write_file(struct handle *self, const char *path, PyObject *write, const char *format,
                                const struct box *box, const struct picture *picture, const struct run *run) {
    ndlife_output *output;
    struct file_function file = {self, write};
    ndlife_status status = write == Py_None ? ndlife_output_open(self->context, path, format, dims_of(self), &output)
                                            : ndlife_output_open_to(self->context, path, write_object, &file, format,
                                                                    dims_of(self), &output);
    if (!status) status = set_picture(output, picture);
    if (!status)
        status =
            run ? ndlife_output_animate(output, self->world, run->generations, run->every, box->min, max_of(self, box))
                : ndlife_output_write(output, self->world, box->min, max_of(self, box));
    if (!status && !self->raised) status = ndlife_output_commit(output);
    ndlife_output_free(output);
    return status;
}

METHOD(save) {
    const char *path, *format;
    PyObject *write;
    struct box box;
    struct picture picture;
    struct run run = {0};
    bool is_animation = PyTuple_Size(arguments) > 5;
    return none_if(PARSE("yOzz#O&|KK", &path, &write, &format, &box.min, &box.bytes, parse_picture, &picture,
                         &run.generations, &run.every) &&
                   CALL(self, write_file(self, path, write, format, &box, &picture, is_animation ? &run : NULL)));
}

/* ---- Searches ---- */

METHOD(create_search) {
    ndlife_search_settings settings = {0};
    const char *sides;
    Py_ssize_t bytes;
    unsigned long long generations, population;
    if (!PARSE("zIy#dzKK", &settings.rule, &settings.dims, &sides, &bytes, &settings.density, &settings.symmetry,
               &generations, &population))
        return NULL;
    settings.axes = (unsigned)((size_t)bytes / sizeof *settings.size);
    memcpy(settings.size, sides, MIN((size_t)bytes, sizeof settings.size));
    settings.max_generations = generations;
    settings.max_population = population;
    return none_if(CALL(self, ndlife_search_new(self->context, &settings, &self->search)));
}

METHOD(load_search) {
    const char *bytes;
    Py_ssize_t size;
    int is_path;
    return none_if(PARSE("y#p", &bytes, &size, &is_path) &&
                   CALL(self, is_path ? ndlife_search_load(self->context, bytes, &self->search)
                                      : ndlife_search_parse(self->context, bytes, (size_t)size, &self->search)));
}

METHOD(run_search) {
    unsigned long long first, last;
    const char *path;
    Py_ssize_t length;
    int resume;
    double seconds;
    return none_if(PARSE("KKz#pd", &first, &last, &path, &length, &resume, &seconds) &&
                   CALL(self, path ? ndlife_search_run_saving(self->search, first, last, path, resume, seconds)
                                   : ndlife_search_run(self->search, first, last)));
}

METHOD(screen_search) {
    unsigned long long first, last;
    return none_if(PARSE("KK", &first, &last) && CALL(self, ndlife_search_screen(self->search, first, last)));
}

static ndlife_status merge_text(struct handle *self, const char *bytes, size_t size) {
    ndlife_search *other;
    ndlife_status status = ndlife_search_parse(self->context, bytes, size, &other);
    if (!status) status = ndlife_search_merge(self->search, other);
    ndlife_search_free(other);
    return status;
}

METHOD(merge_search) {
    const char *bytes;
    Py_ssize_t size;
    return none_if(PARSE("y#", &bytes, &size) && CALL(self, merge_text(self, bytes, (size_t)size)));
}

METHOD(save_search) {
    const char *path;
    struct file_function file = {.handle = self};
    return none_if(PARSE("yO", &path, &file.function) &&
                   CALL(self, file.function == Py_None
                                  ? ndlife_search_save(self->search, path)
                                  : ndlife_search_save_to(self->search, NULL, write_object, &file)));
}

/* The handle has no world yet, and gains that of the soup. */
METHOD(search_soup) {
    unsigned long long seed;
    return none_if(PARSE("K", &seed) && CALL(self, ndlife_search_soup(self->search, seed, &self->world)));
}

static ndlife_status write_sheet(struct handle *self, const char *path, PyObject *write,
                                 const struct picture *picture) {
    ndlife_output *output;
    struct file_function file = {self, write};
    ndlife_status status = ndlife_output_open_to(self->context, path, write == Py_None ? NULL : write_object, &file,
                                                 "png", ndlife_search_summarise(self->search)->settings.dims, &output);
    if (!status) status = set_picture(output, picture);
    if (!status) status = ndlife_output_write_sheet(output, self->search);
    if (!status && !self->raised) status = ndlife_output_commit(output);
    ndlife_output_free(output);
    return status;
}

METHOD(save_sheet) {
    const char *path;
    PyObject *write;
    struct picture picture;
    return none_if(PARSE("yOO&", &path, &write, parse_picture, &picture) &&
                   CALL(self, write_sheet(self, path, write, &picture)));
}

static ndlife_status visit_rule(void *user, const char *rule) {
    const struct file_function *take = user;
    return handle_call_back(take->handle, take->function, "(y)", rule);
}

METHOD(list_rules) {
    const char *name;
    int is_family;
    unsigned dims;
    struct file_function take = {.handle = self};
    return none_if(
        PARSE("ypIO", &name, &is_family, &dims, &take.function) &&
        CALL(self, (is_family ? ndlife_list_family : ndlife_read_rules)(self->context, name, dims, visit_rule, &take)));
}

/* ---- The module ---- */

#define ROW(name)                                                                                                      \
    { #name, (PyCFunction)(name), METH_VARARGS, NULL }

static PyMethodDef methods[] = {
    ROW(configure),
    ROW(spare_memory),
    ROW(list_devices),
    ROW(named_rules),
    ROW(rule_dims),
    ROW(check_rule),
    ROW(create),
    ROW(load),
    ROW(add),
    ROW(add_soup),
    ROW(add_swarm),
    ROW(set_generation),
    ROW(clear),
    ROW(step),
    ROW(prepare),
    ROW(step_within),
    ROW(step_counting_changes),
    ROW(transform),
    ROW(crop),
    ROW(combine),
    ROW(with_rule),
    ROW(place),
    ROW(equal),
    ROW(orientations),
    ROW(count),
    ROW(density),
    ROW(dims),
    ROW(rule),
    ROW(states),
    ROW(grid),
    ROW(generation),
    ROW(engine_and_device),
    ROW(population),
    ROW(count_states),
    ROW(bounds),
    ROW(digest),
    ROW(identify),
    ROW(census),
    ROW(visit_objects),
    ROW(read_cells),
    ROW(save),
    ROW(create_search),
    ROW(load_search),
    ROW(run_search),
    ROW(screen_search),
    ROW(merge_search),
    ROW(save_search),
    ROW(search_soup),
    ROW(save_sheet),
    ROW(list_rules),
    {0},
};
static PyType_Slot slots[] = {{Py_tp_new, handle_new}, {Py_tp_dealloc, handle_free}, {Py_tp_methods, methods}, {0}};
static PyType_Spec handle_type = {"ndlife._native.Handle", sizeof(struct handle), 0, Py_TPFLAGS_DEFAULT, slots};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ndlife._native", .m_size = -1};

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    PyObject *type = module ? PyType_FromSpec(&handle_type) : NULL;
    if (!type || PyObject_SetAttrString(module, "Handle", type) ||
        PyModule_AddStringConstant(module, "VERSION", ndlife_version()))
        Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
