#include "engines/tile/variants.h"

#include "common/adders.h"
#include "engines/rule_circuit.h"

#define ROW(name, neighbourhood, dims, planes, stencil, circuit, nanoseconds)                                          \
    {neighbourhood, {dims, planes, stencil, circuit}, nanoseconds},
const struct tile_variant tile_variants[] = {COMMON_TILE_VARIANTS(ROW) OTHER_TILE_VARIANTS(ROW)};

static bool suits(const struct tile_variant *variant, const struct rule *rule) {
    struct step_kind kind = variant->kind;
    if (variant->neighbourhood != rule->neighbourhood || kind.dims != MIN(rule->dims, 5)) return false;
    if (rule->has_table || kind.circuit == TABLE_CIRCUIT) return rule->has_table && kind.circuit == TABLE_CIRCUIT;
    if (kind.circuit == LIFE_CIRCUIT) return rule_circuit_is_life(rule);
    return rule_circuit_planes(rule) <= kind.planes;
}

const struct tile_variant *tile_variant_for(const struct rule *rule) {
    for (size_t i = 0; rule->range == 1 && i < COUNT_OF(tile_variants); i++)
        if (suits(&tile_variants[i], rule)) return &tile_variants[i];
    return NULL;
}

const char *tile_refusal(const struct rule *rule) {
    if (rule->dims < 2) return "it runs only 2 to 12 dimensions";
    if (tile_variant_for(rule)) return NULL;
    return rule->dims > 3 ? "above 3 dimensions it runs only the Moore neighbourhood of range 1"
                          : "it runs only neighbourhoods of range 1, and no discs";
}
