#include "engines/tile/shape.h"

#include "base/memory.h"

/* Lets a vector that straddles the end of the last plane be loaded. */
enum { RECORD_PADDING_WORDS = 16 };

const char *tile_refusal(const struct rule *rule) {
    if (rule->dims < 2) return "it runs only 2 to 12 dimensions";
    return rule->neighbourhood != MOORE || rule->range != 1 ? "it runs only the Moore neighbourhood of range 1" : NULL;
}

void tile_sides(unsigned dims, int64_t *sides) {
    struct tile_params params = with_dims((struct tile_params){0}, dims);
    FOR_EACH_FIELD (field, &params) sides[field.axis] = tile_side(dims, field);
}

/* A total includes the cell, and one more value must stand for all that are larger. The kernels take
 * 3 planes or more. */
static u32 planes_for(const struct rule *rule) {
    uint64_t largest = MIN(rule_largest_count(rule) + 2, rule_neighbours(rule) + 1);
    return 64 - (u32)__builtin_clzll(MAX(largest, 7));
}

struct tile_params tile_params_of(const struct rule *rule) {
    u32 dims = rule->dims, planes = planes_for(rule);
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
    return params->planes <= 3 ? 3 : params->planes <= 6 ? 6 : MAX_PLANES;
}

/* Bit 0 if a dead cell with this total lives next, and bit 1 if a live one does. */
static u32 outcomes_at(const struct rule *rule, u32 total) {
    return (u32)count_set_holds(&rule->birth, total) | (u32)(total && count_set_holds(&rule->survival, total - 1)) << 1;
}

u32 *tile_rule_words(ndlife_context *context, const struct rule *rule, size_t *count) {
    u32 *words = memory_new(context, 2 + 2 * (rule->birth.length + rule->survival.length), sizeof *words);
    if (!words) return NULL;
    u32 last = (u32)MIN(rule_largest_count(rule) + 2, rule_neighbours(rule) + 1);
    for (u32 total = 1; total <= last; total++) {
        u32 outcomes = outcomes_at(rule, total), changes = outcomes ^ outcomes_at(rule, total - 1);
        if (rule->dims <= 3) {
            words[0] |= (outcomes & 1) << total;
            words[1] |= (outcomes >> 1) << total;
        } else if (changes) {
            words[++words[0]] = total << 2 | changes;
        }
    }
    *count = rule->dims <= 3 ? 2 : MAX(2, 1 + words[0]);
    return words;
}

static bool is_interval(const struct count_set *set, uint64_t low, uint64_t high) {
    return set->length == 1 && set->intervals->low == low && set->intervals->high == high;
}

bool tile_rule_is_life(const struct rule *rule) {
    return rule->dims <= 3 && is_interval(&rule->birth, 3, 3) && is_interval(&rule->survival, 2, 3);
}
