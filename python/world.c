/* Making and changing the world. */
#include "methods.h"

METHOD(create) {
    unsigned dims;
    const char *rule;
    return none_if(PARSE("Iz", &dims, &rule) && CALL(self, ndlife_world_new(self->context, dims, rule, &self->world)));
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

PyMethodDef world_methods[] = {
    ROW(create), ROW(add),  ROW(add_soup), ROW(add_swarm),   ROW(set_generation),
    ROW(clear),  ROW(step), ROW(prepare),  ROW(step_within), ROW(step_counting_changes),
    {0},
};
