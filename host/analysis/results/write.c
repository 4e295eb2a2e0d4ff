#include "analysis/results/write.h"

#include "analysis/results/search.h"
#include "base/memory.h"
#include "formats/format.h"
#include "io/gzip.h"
#include "util/speed.h"

struct writer {
    struct stream *stream;
    const char *only; /* the one field to write; null for all */
    bool has_fields;
};

/* If it returns true, the caller writes the value. */
static bool begin_field(struct writer *writer, const char *name) {
    if (writer->only && strcmp(writer->only, name) != 0) return false;
    if (!writer->only) stream_print(writer->stream, "%s\"%s\": ", writer->has_fields ? ", " : "{", name);
    writer->has_fields = true;
    return true;
}

static void write_count(struct writer *writer, const char *name, uint64_t count) {
    if (begin_field(writer, name)) stream_print(writer->stream, "%" PRIu64, count);
}

static void write_real(struct writer *writer, const char *name, double number) {
    if (begin_field(writer, name)) stream_text(writer->stream, label_of_real(number).text);
}

/* Rules, codes and the library's own names have nothing to escape. */
static void write_text(struct writer *writer, const char *name, const char *text) {
    if (!begin_field(writer, name)) return;
    const char *quote = text && !writer->only ? "\"" : "";
    stream_text(writer->stream, quote);
    stream_text(writer->stream, text ? text : "null");
    stream_text(writer->stream, quote);
}

static void write_settings(struct writer *writer, const ndlife_search_settings *settings) {
    write_text(writer, "rule", settings->rule);
    write_count(writer, "dims", settings->dims);
    if (begin_field(writer, "soup")) {
        for (unsigned axis = 0; axis < settings->axes; axis++)
            stream_print(writer->stream, "%s%" PRIu64, axis ? ", " : "[", settings->size[axis]);
        stream_text(writer->stream, "]");
    }
    write_real(writer, "density", settings->density);
    write_text(writer, "symmetry", settings->symmetry);
    write_count(writer, "max_generations", settings->max_generations);
    write_count(writer, "max_population", settings->max_population);
}

static void write_seeds(struct stream *stream, const struct seed_set *seeds) {
    stream_text(stream, "[");
    for (size_t i = 0; i < seeds->count; i++)
        stream_print(stream, "%s[%" PRIu64 ", %" PRIu64 "]", i ? ", " : "", seeds->ranges[i].first,
                     seeds->ranges[i].last);
    stream_text(stream, "]");
}

static void write_fates(struct stream *stream, const struct fate_count *counts) {
    struct writer fates = {.stream = stream};
    for (unsigned fate = 0; fate < FATES; fate++) {
        const struct fate_count *count = &counts[fate];
        struct writer item = {.stream = stream};
        begin_field(&fates, fate_names[fate]);
        write_count(&item, "soups", count->soups);
        if (count->soups)
            write_count(&item, "seed", count->least_seed);
        else
            write_text(&item, "seed", NULL);
        write_count(&item, "generations", count->generations);
        write_count(&item, "first_population", count->first_population);
        write_count(&item, "last_population", count->last_population);
        stream_text(stream, "}");
    }
    stream_text(stream, "}");
}

static void write_object(struct stream *stream, const ndlife_object *object, unsigned dims) {
    struct writer item = {.stream = stream};
    write_text(&item, "code", object->code);
    write_text(&item, "name", object->name);
    write_text(&item, "kind", ndlife_kind_name(object->kind));
    write_count(&item, "period", object->period);
    begin_field(&item, "shift");
    for (unsigned axis = 0; axis < dims; axis++)
        stream_print(stream, "%s%" PRId64, axis ? ", " : "[", object->shift[axis]);
    stream_text(stream, "]");
    write_text(&item, "speed",
               object->kind == NDLIFE_KIND_SPACESHIP ? speed_of(object->shift, object->period, dims).text : NULL);
    write_count(&item, "population", object->population);
    write_count(&item, "count", object->count);
    write_count(&item, "seed", object->seed);
    stream_text(stream, "}");
}

static ndlife_status write_objects(struct stream *stream, const ndlife_search *search) {
    ndlife_census *census;
    TRY(ndlife_search_census(search, &census));
    stream_text(stream, "[");
    const ndlife_object *object;
    for (size_t i = 0; (object = ndlife_census_object(census, i)); i++) {
        if (i) stream_text(stream, ", ");
        write_object(stream, object, search->rule.dims);
    }
    stream_text(stream, "]");
    ndlife_census_free(census);
    return NDLIFE_OK;
}

static ndlife_status write_search(struct stream *stream, ndlife_search *search, const char *only) {
    const ndlife_search_summary *summary = ndlife_search_summarise(search);
    struct writer writer = {.stream = stream, .only = only};
    write_text(&writer, "format", SEARCH_FORMAT);
    write_count(&writer, "version", SEARCH_VERSION);
    write_settings(&writer, &summary->settings);
    if (begin_field(&writer, "seeds")) write_seeds(stream, &search->seeds);
    write_count(&writer, "soups", summary->soups);
    for (unsigned fate = 0; fate < FATES; fate++)
        write_count(&writer, fate_names[fate], search->result.fates[fate].soups);
    write_text(&writer, "verdict", summary->verdict);
    write_real(&writer, "growth", summary->growth);
    if (begin_field(&writer, "fates")) write_fates(stream, search->result.fates);
    if (begin_field(&writer, "objects")) TRY(write_objects(stream, search));
    if (!writer.has_fields) return FAIL(search->context, NDLIFE_BAD_INPUT, "a search has no field '%s'", only);
    stream_text(stream, only ? "\n" : "}\n");
    return NDLIFE_OK;
}

ndlife_status search_write_file(ndlife_search *search, struct destination *destination) {
    struct stream *stream = &destination->stream;
    stream->status = NDLIFE_OK;
    stream->used = 0;
    ndlife_status status = path_is_gzipped(destination->name) ? stream_start_gzip(stream) : NDLIFE_OK;
    if (!status) status = destination_begin(destination, 0);
    if (!status) status = write_search(stream, search, NULL);
    if (!status) status = destination_end(destination);
    if (!status) status = destination_commit(destination);
    destination_close(destination);
    deflater_free(stream->deflater);
    stream->deflater = NULL;
    return status;
}

ndlife_status ndlife_search_save(ndlife_search *search, const char *path) {
    struct destination *destination = memory_new(search->context, 1, sizeof *destination);
    if (!destination) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = destination_open(destination, search->context, path);
    if (!status) status = search_write_file(search, destination);
    destination_close(destination);
    memory_free(search->context, destination);
    return status;
}

ndlife_status ndlife_search_save_to(ndlife_search *search, const char *field, ndlife_write_fn *write, void *user) {
    struct destination *destination = memory_new(search->context, 1, sizeof *destination);
    if (!destination) return NDLIFE_OUT_OF_MEMORY;
    destination_open_to(destination, search->context, "the search", write, user);
    ndlife_status status = write_search(&destination->stream, search, field);
    if (!status) status = destination_end(destination);
    memory_free(search->context, destination);
    return status;
}
