/* Paths and file objects: loading a world, and saving a world or a search.
 * The function that reads or writes a file object is None for a path. */
#include "methods.h"

static ndlife_status read_object(void *user, void *bytes, size_t capacity, size_t *got) {
    const struct callback *file = user;
    return handle_fetch(file->handle, file->function, bytes, capacity, got);
}

static ndlife_status write_object(void *user, const void *bytes, size_t size) {
    const struct callback *file = user;
    return handle_call_back(file->handle, file->function, "(y#)", bytes, (Py_ssize_t)size);
}

METHOD(load) {
    const char *name, *format, *rule;
    struct callback file = {.handle = self};
    unsigned dims;
    return none_if(PARSE("yOzIz", &name, &file.function, &format, &dims, &rule) &&
                   CALL(self, file.function == Py_None
                                  ? ndlife_world_load(self->context, name, format, dims, rule, &self->world)
                                  : ndlife_world_load_from(self->context, name, read_object, &file, format, dims, rule,
                                                           &self->world)));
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
    struct callback file = {self, write};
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

METHOD(save_search) {
    const char *path;
    struct callback file = {.handle = self};
    return none_if(PARSE("yO", &path, &file.function) &&
                   CALL(self, file.function == Py_None
                                  ? ndlife_search_save(self->search, path)
                                  : ndlife_search_save_to(self->search, NULL, write_object, &file)));
}

static ndlife_status write_sheet(struct handle *self, const char *path, PyObject *write,
                                 const struct picture *picture) {
    ndlife_output *output;
    struct callback file = {self, write};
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

PyMethodDef file_methods[] = {
    ROW(load), ROW(save), ROW(save_search), ROW(save_sheet), {0},
};
