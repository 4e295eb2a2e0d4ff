#include "engines/tile/shape.h"

#include "base/memory.h"

/* Lets a vector that straddles the end of the last plane be loaded. */
enum { RECORD_PADDING_WORDS = 16 };

const char *tile_refusal(const struct rule *rule) {
    if (rule->dims < 2) return "it runs only 2 to 12 dimensions";
    return rule->neighbourhood != MOORE || rule->range != 1 ? "it runs only the Moore neighbourhood of range 1" : NULL;
}

struct tile_shape tile_shape_of(unsigned dims) {
    // Log2 of each side. From 4D they are as even as they can be with no axis straddling a 64-bit word.
    static const char *const side_bits[ENGINE_MAX_DIMS + 1] = {
        [1] = "6", "66",       "543",       "3333",       "33222",       "222222",
        "2222211", "22221111", "222111111", "2211111111", "21111111111", "111111111111"};
    struct tile_shape shape = {.dims = dims, .first_bit = dims == 2 ? RIM : 0};
    for (unsigned axis = 0, shift = 0; axis < dims; shift += shape.side_bits[axis++]) {
        shape.side_bits[axis] = (unsigned)(side_bits[dims][axis] - '0');
        shape.side[axis] = dims == 2 ? CORE : 1 << shape.side_bits[axis];
        shape.shift[axis] = shift;
    }
    return shape;
}

/* A total includes the cell, and one more value must stand for all that are larger. The kernels take
 * 3 planes or more. */
static u32 planes_for(const struct rule *rule) {
    uint64_t largest = MIN(rule_largest_count(rule) + 2, rule_neighbours(rule) + 1);
    return 64 - (u32)__builtin_clzll(MAX(largest, 7));
}

struct tile_params tile_params_of(const struct rule *rule) {
    u32 dims = rule->dims, planes = planes_for(rule);
    struct tile_params is = {.dims = dims,
                             .directions = tile_directions(dims),
                             .planes = planes,
                             .record_words = dims <= 3 ? 2 * cell_words(dims)
                                                       : (1 + 2 * planes) * TILE_WORDS + RECORD_PADDING_WORDS};
    struct tile_shape shape = tile_shape_of(dims);
    for (unsigned axis = 0; axis < dims; axis++) is.side_bits[axis / 8] |= shape.side_bits[axis] << axis % 8 * 4;
    return is;
}

size_t tile_bytes(const struct tile_params *is) {
    enum { WORDS_OF_FLAGS_LISTS_AND_TABLE = 14 };
    return (is->record_words + is->dims) * sizeof(u64) +
           (is->directions + WORDS_OF_FLAGS_LISTS_AND_TABLE) * sizeof(u32);
}

u32 tile_step_planes(const struct tile_params *is) {
    if (is->dims <= 3) return is->dims == 2 ? 4 : is->planes;
    return is->planes <= 3 ? 3 : is->planes <= 6 ? 6 : MAX_PLANES;
}

/* Bit 0 if a dead cell with this total lives next, and bit 1 if a live one does. */
static u32 fates_at(const struct rule *rule, u32 total) {
    return (u32)count_set_holds(&rule->birth, total) | (u32)(total && count_set_holds(&rule->survival, total - 1)) << 1;
}

u32 *tile_rule_words(ndlife_context *context, const struct rule *rule, size_t *count) {
    u32 *words = memory_new(context, 2 + 2 * (rule->birth.length + rule->survival.length), sizeof *words);
    if (!words) return NULL;
    u32 last = (u32)MIN(rule_largest_count(rule) + 2, rule_neighbours(rule) + 1);
    for (u32 total = 1; total <= last; total++) {
        u32 fates = fates_at(rule, total), changes = fates ^ fates_at(rule, total - 1);
        if (rule->dims <= 3) {
            words[0] |= (fates & 1) << total;
            words[1] |= (fates >> 1) << total;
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
