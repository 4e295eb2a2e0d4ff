#include "engines/rule_circuit.h"

#include "base/memory.h"
#include "common/adders.h"

const char *rule_circuit_refusal(const struct rule *rule) {
    if (rule->dims < 2) return "it runs only 2 to 12 dimensions";
    if (rule->neighbourhood != MOORE || rule->range != 1) return "it runs only the Moore neighbourhood of range 1";
    return rule_feature_refusal(rule, 0);
}

uint32_t rule_circuit_most_planes(uint32_t planes) {
    return planes <= 3 ? 3 : planes <= 6 ? 6 : MAX_PLANES;
}

/* A total includes the cell itself, and one more value stands for all that are larger than the rule names. */
static uint64_t largest_total(const struct rule *rule) {
    return MIN(rule_largest_count(rule) + 2, rule_neighbours(rule) + 1);
}

uint32_t rule_circuit_planes(const struct rule *rule) {
    return 64 - (uint32_t)__builtin_clzll(MAX(largest_total(rule), 7));
}

/* Bit 0 if a dead cell with this total lives next, and bit 1 if a live one does. */
static uint32_t outcomes_at(const struct rule *rule, uint32_t total) {
    return (uint32_t)count_set_holds(&rule->birth, total) |
           (uint32_t)(total && count_set_holds(&rule->survival, total - 1)) << 1;
}

static uint32_t *words_of(ndlife_context *context, const struct rule *rule, bool as_masks, size_t *count) {
    uint32_t *words = memory_new(context, 2 + 2 * (rule->birth.length + rule->survival.length), sizeof *words);
    if (!words) return NULL;
    uint32_t last = (uint32_t)largest_total(rule);
    for (uint32_t total = 1; total <= last; total++) {
        uint32_t outcomes = outcomes_at(rule, total), changes = outcomes ^ outcomes_at(rule, total - 1);
        if (as_masks) {
            words[0] |= (outcomes & 1) << total;
            words[1] |= (outcomes >> 1) << total;
        } else if (changes) {
            words[++words[0]] = total << 2 | changes;
        }
    }
    *count = as_masks ? 2 : MAX(2, 1 + words[0]);
    return words;
}

uint32_t *rule_circuit_words(ndlife_context *context, const struct rule *rule, size_t *count) {
    return words_of(context, rule, rule->dims <= 3, count);
}

uint32_t *rule_circuit_toggles(ndlife_context *context, const struct rule *rule, size_t *count) {
    return words_of(context, rule, false, count);
}

static bool is_interval(const struct count_set *set, uint64_t low, uint64_t high) {
    return set->length == 1 && set->intervals->low == low && set->intervals->high == high;
}

bool rule_circuit_is_life(const struct rule *rule) {
    return rule->dims <= 3 && is_interval(&rule->birth, 3, 3) && is_interval(&rule->survival, 2, 3);
}
