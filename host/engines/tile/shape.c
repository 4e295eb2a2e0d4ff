#include "engines/tile/shape.h"

#include "engines/rule_circuit.h"

/* Lets a vector that straddles the end of the last plane be loaded. */
enum { RECORD_PADDING_WORDS = 16 };

void tile_sides(unsigned dims, int64_t *sides) {
    struct tile_params params = with_dims((struct tile_params){0}, dims);
    FOR_EACH_FIELD (field, &params) sides[field.axis] = tile_side(dims, field);
}

static enum edges edges_of(const struct rule *rule) {
    if (!rule_is_bounded(rule)) return NO_EDGES;
    return rule->grid.topology == WALLS ? DEAD_EDGES : rule->dims == 2 ? HALO_EDGES : LINKED_EDGES;
}

struct tile_params tile_params_of(const struct rule *rule) {
    u32 dims = rule->dims;
    struct tile_params params = {
        .planes = rule_circuit_planes(rule), .states = rule_states(rule), .edges = edges_of(rule)};
    params = with_dims(params, dims);
    while (rule->dying_states >> params.countdown_planes) params.countdown_planes++;
    FOR_EACH_FIELD (field, &params) {
        u32 offset = (u32)(rule->grid.sides[field.axis] / 2 % tile_side(dims, field));
        params.origin_bit |= (first_offset(dims, field) + offset) << field.shift;
    }
    u32 cells = state_words(&params, dims);
    params.record_words = dims <= 3   ? 2 * cells
                          : dims == 4 ? cells + square_planes(params.planes) * (TILE_WORDS + 2 * SIDE_4D)
                                      : cells + 2 * params.planes * TILE_WORDS + RECORD_PADDING_WORDS;
    return params;
}

size_t tile_bytes(const struct tile_params *params) {
    enum { WORDS_OF_FLAGS_LISTS_AND_TABLE = 17 };
    return (params->record_words + params->dims) * sizeof(u64) +
           (params->directions + WORDS_OF_FLAGS_LISTS_AND_TABLE) * sizeof(u32);
}
