/* Defines the function that NATIVE_ADVANCE names. */
#include "analysis/search/cpu/backend.h"
#include "search/advance.h"

#include <stddef.h>

void NATIVE_ADVANCE(uint64_t *memory, uint64_t *scratch, const struct arena_rule *rule) {
    switch (rule->kind) {
    case LIFE_2D: advance_arena(memory, scratch, rule, LIFE_2D, NULL); break;
    case TOTAL_2D: advance_arena(memory, scratch, rule, TOTAL_2D, NULL); break;
    case FEW_BY_AXES: advance_arena(memory, scratch, rule, FEW_BY_AXES, NULL); break;
    case MANY_BY_AXES: advance_arena(memory, scratch, rule, MANY_BY_AXES, NULL); break;
    case TABLE_2D: advance_arena(memory, scratch, rule, TABLE_2D, NULL); break;
    default: advance_arena(memory, scratch, rule, BY_NEIGHBOURS, NULL);
    }
}
