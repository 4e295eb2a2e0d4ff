/* Searches of soups, and the lists of rules that a survey takes. */
#include "methods.h"
#include "util/macros.h"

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

/* The handle has no world yet, and gains that of the soup. */
METHOD(search_soup) {
    unsigned long long seed;
    return none_if(PARSE("K", &seed) && CALL(self, ndlife_search_soup(self->search, seed, &self->world)));
}

static ndlife_status visit_rule(void *user, const char *rule) {
    const struct callback *take = user;
    return handle_call_back(take->handle, take->function, "(y)", rule);
}

METHOD(list_rules) {
    const char *name;
    int is_family;
    unsigned dims;
    struct callback take = {.handle = self};
    return none_if(
        PARSE("ypIO", &name, &is_family, &dims, &take.function) &&
        CALL(self, (is_family ? ndlife_list_family : ndlife_read_rules)(self->context, name, dims, visit_rule, &take)));
}

PyMethodDef search_methods[] = {
    ROW(create_search), ROW(load_search), ROW(run_search), ROW(screen_search),
    ROW(merge_search),  ROW(search_soup), ROW(list_rules), {0},
};
