/* The sweep, compiled for each of the common key widths. */
#define KEY_HELD_WORDS 2
#include "engines/cpu_hash/sweep.h"

ndlife_status sweep_short_keys(struct counter *counter, const struct range *range) {
    switch (range->set->key_bytes) {
    case 4: return sweep_range(counter, range, 4);
    case 8: return sweep_range(counter, range, 8);
    default: return sweep_range(counter, range, 16);
    }
}
