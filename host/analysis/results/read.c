/* A search from its JSON. What follows from other fields, such as names and the verdict, is worked out afresh. */
#include "analysis/objects/classifier.h"
#include "analysis/results/search.h"
#include "formats/text/apgcode.h"
#include "io/json.h"

static ndlife_status refuse_field(struct source *source, const json_t *parent, const char *name, const char *expected) {
    if (!json_object_get(parent, name)) return REFUSE_AT(source, 0, "the field \"%s\" is missing", name);
    return REFUSE_AT(source, 0, "the field \"%s\" must be %s", name, expected);
}

static ndlife_status get_count(struct source *source, const json_t *parent, const char *name, uint64_t *count) {
    if (json_to_count(json_object_get(parent, name), count)) return NDLIFE_OK;
    return refuse_field(source, parent, name, "a whole number from 0 to 2^64 - 1");
}

static ndlife_status get_text(struct source *source, const json_t *parent, const char *name, const char **text) {
    *text = json_string_value(json_object_get(parent, name));
    return *text ? NDLIFE_OK : refuse_field(source, parent, name, "a string");
}

static bool to_counts(const json_t *list, size_t least, size_t most, uint64_t *counts) {
    size_t length = json_array_size(list);
    if (length < least || length > most) return false;
    for (size_t i = 0; i < length; i++)
        if (!json_to_count(json_array_get(list, i), &counts[i])) return false;
    return true;
}

static ndlife_status check_format(struct source *source, const json_t *root) {
    const char *format = json_string_value(json_object_get(root, "format"));
    if (!format || strcmp(format, SEARCH_FORMAT) != 0)
        return REFUSE_AT(source, 0, "not a saved search, whose \"format\" is \"" SEARCH_FORMAT "\"");
    uint64_t version;
    TRY(get_count(source, root, "version", &version));
    if (version == SEARCH_VERSION) return NDLIFE_OK;
    return REFUSE_AT(source, 0, "a search of version %" PRIu64 ", and this ndlife reads version %d", version,
                     SEARCH_VERSION);
}

static ndlife_status read_settings(struct source *source, const json_t *root, ndlife_search **search) {
    ndlife_search_settings settings = {0};
    const json_t *size = json_object_get(root, "soup"), *density = json_object_get(root, "density");
    uint64_t dims;
    TRY(get_text(source, root, "rule", &settings.rule));
    TRY(get_count(source, root, "dims", &dims));
    TRY(get_text(source, root, "symmetry", &settings.symmetry));
    TRY(get_count(source, root, "max_generations", &settings.max_generations));
    TRY(get_count(source, root, "max_population", &settings.max_population));
    if (!dims || dims > NDLIFE_MAX_DIMS) return refuse_field(source, root, "dims", "a number of dimensions");
    if (!to_counts(size, 1, NDLIFE_MAX_DIMS, settings.size))
        return refuse_field(source, root, "soup", "a list of sides");
    if (!json_is_number(density)) return refuse_field(source, root, "density", "a number");
    settings.dims = (unsigned)dims;
    settings.axes = (unsigned)json_array_size(size);
    settings.density = json_number_value(density);
    ndlife_status status = ndlife_search_new(source->context, &settings, search);
    if (status) source_blame(source, 0, "%s", source->context->message);
    return status;
}

static ndlife_status read_seeds(struct source *source, const json_t *root, ndlife_search *search) {
    static const char expected[] = "a list of ranges that ascend, as in [[1, 100], [201, 300]]";
    const json_t *list = json_object_get(root, "seeds");
    struct seed_set *seeds = &search->seeds;
    if (!json_is_array(list)) return refuse_field(source, root, "seeds", expected);
    TRY(seed_set_reserve(source->context, seeds, json_array_size(list)));
    for (size_t i = 0; i < json_array_size(list); i++) {
        uint64_t ends[2] = {0};
        if (!to_counts(json_array_get(list, i), 2, 2, ends) || ends[0] > ends[1] ||
            (i && ends[0] <= seeds->ranges[seeds->count - 1].last))
            return refuse_field(source, root, "seeds", expected);
        seed_set_add(seeds, (struct seed_range){ends[0], ends[1]});
        search->result.soups += ends[1] - ends[0] + 1;
    }
    return NDLIFE_OK;
}

static ndlife_status read_fate(struct source *source, const json_t *item, struct fate_count *count) {
    TRY(get_count(source, item, "soups", &count->soups));
    if (count->soups) TRY(get_count(source, item, "seed", &count->least_seed));
    TRY(get_count(source, item, "generations", &count->generations));
    TRY(get_count(source, item, "first_population", &count->first_population));
    return get_count(source, item, "last_population", &count->last_population);
}

static ndlife_status read_fates(struct source *source, const json_t *root, struct batch_result *result) {
    const json_t *fates = json_object_get(root, "fates");
    if (!json_is_object(fates)) return refuse_field(source, root, "fates", "an object");
    uint64_t soups, sum = 0;
    bool overflows = false;
    TRY(get_count(source, root, "soups", &soups));
    for (unsigned fate = 0; fate < FATES; fate++) {
        const json_t *item = json_object_get(fates, fate_names[fate]);
        if (!json_is_object(item)) return refuse_field(source, fates, fate_names[fate], "an object");
        TRY(read_fate(source, item, &result->fates[fate]));
        overflows |= __builtin_add_overflow(sum, result->fates[fate].soups, &sum);
    }
    if (!overflows && soups == result->soups && soups == sum) return NDLIFE_OK;
    return REFUSE_AT(source, 0, "it states %" PRIu64 " soups, but has %" PRIu64 " seeds and %" PRIu64 " fates", soups,
                     result->soups, sum);
}

static ndlife_status read_kind(struct source *source, const json_t *item, ndlife_kind *kind) {
    const char *name;
    TRY(get_text(source, item, "kind", &name));
    for (*kind = NDLIFE_KIND_STILL_LIFE; *kind <= NDLIFE_KIND_SPACESHIP; ++*kind)
        if (!strcmp(name, ndlife_kind_name(*kind))) return NDLIFE_OK;
    return refuse_field(source, item, "kind", "still life, oscillator or spaceship");
}

static bool to_shift(const json_t *list, unsigned dims, int64_t *shift) {
    for (unsigned axis = 0; axis < dims; axis++) {
        double step = json_number_value(json_array_get(list, axis));
        if (!json_is_number(json_array_get(list, axis)) || fabs(step) > INT32_MAX || step != floor(step)) return false;
        shift[axis] = (int64_t)step;
    }
    return json_array_size(list) == dims;
}

/* So a code needs no quoting in a table, a CSV file or JSON. */
static bool looks_like_code(const char *code) {
    return code[0] == 'x' && span_has_only(span_of(code), APGCODE_DIGITS APGCODE_SEPARATORS "_");
}

static ndlife_status read_object(struct source *source, const json_t *item, ndlife_search *search) {
    ndlife_object object = {0};
    TRY(get_text(source, item, "code", &object.code));
    if (!looks_like_code(object.code))
        return REFUSE_AT(source, 0, "'%s' is not an object's code", excerpt_of(span_of(object.code)).text);
    TRY(read_kind(source, item, &object.kind));
    TRY(get_count(source, item, "period", &object.period));
    TRY(get_count(source, item, "population", &object.population));
    TRY(get_count(source, item, "count", &object.count));
    TRY(get_count(source, item, "seed", &object.seed));
    if (!to_shift(json_object_get(item, "shift"), search->rule.dims, object.shift))
        return refuse_field(source, item, "shift", "a list with a whole number for each axis");
    object.name = object_name(&search->rule, object.code);
    size_t known = search->tally.count;
    TRY(tally_add(&search->tally, &object, object.count, object.seed));
    if (search->tally.count > known) return NDLIFE_OK;
    return REFUSE_AT(source, 0, "the object %s is listed twice", excerpt_of(span_of(object.code)).text);
}

static ndlife_status read_search(struct source *source, const json_t *root, ndlife_search **search) {
    TRY(check_format(source, root));
    TRY(read_settings(source, root, search));
    TRY(read_seeds(source, root, *search));
    TRY(read_fates(source, root, &(*search)->result));
    const json_t *objects = json_object_get(root, "objects");
    if (!json_is_array(objects)) return refuse_field(source, root, "objects", "a list");
    for (size_t i = 0; i < json_array_size(objects); i++) TRY(read_object(source, json_array_get(objects, i), *search));
    return NDLIFE_OK;
}

/* Takes the status of opening the source, and closes it. */
static ndlife_status load(ndlife_status status, struct source *source, ndlife_search **search) {
    json_t *root = NULL;
    *search = NULL;
    if (!status) status = json_read_object(source, "a saved search", &root);
    if (!status) status = read_search(source, root, search);
    json_decref(root);
    source_close(source);
    if (!status) return NDLIFE_OK;
    ndlife_search_free(*search);
    *search = NULL;
    return status;
}

ndlife_status ndlife_search_load(ndlife_context *context, const char *path, ndlife_search **search) {
    struct source *source = NULL;
    ndlife_status status = source_open(context, path, &source);
    return load(status, source, search);
}

ndlife_status ndlife_search_parse(ndlife_context *context, const void *bytes, size_t size, ndlife_search **search) {
    struct span rest = {bytes, (const char *)bytes + size};
    struct source *source = NULL;
    ndlife_status status = source_open_from(context, "the search", source_read_span, &rest, &source);
    return load(status, source, search);
}
