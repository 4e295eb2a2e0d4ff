#include "engines/tile/shape.h"

#include "engines/rule_circuit.h"

/* Lets a vector that straddles the end of the last plane be loaded. */
enum { RECORD_PADDING_WORDS = 16 };

void tile_sides(unsigned dims, int64_t *sides) {
    struct tile_params params = with_dims((struct tile_params){0}, dims);
    FOR_EACH_FIELD (field, &params) sides[field.axis] = tile_side(dims, field);
}

struct tile_params tile_params_of(const struct rule *rule) {
    u32 dims = rule->dims, planes = rule_circuit_planes(rule);
    u32 record_words = dims <= 3 ? 2 * cell_words(dims) : (1 + 2 * planes) * TILE_WORDS + RECORD_PADDING_WORDS;
    return with_dims((struct tile_params){.planes = planes, .record_words = record_words}, dims);
}

size_t tile_bytes(const struct tile_params *params) {
    enum { WORDS_OF_FLAGS_LISTS_AND_TABLE = 17 };
    return (params->record_words + params->dims) * sizeof(u64) +
           (params->directions + WORDS_OF_FLAGS_LISTS_AND_TABLE) * sizeof(u32);
}

u32 tile_step_planes(const struct tile_params *params) {
    if (params->dims <= 3) return params->dims == 2 ? 4 : params->planes;
    return rule_circuit_most_planes(params->planes);
}
