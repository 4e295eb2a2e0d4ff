/* The counting of window.h, compiled for each of the common key widths. */
#define KEY_HELD_WORDS 2
#include "engines/cpu_hash/window.h"

ndlife_status count_short_keys(struct counter *counter, const struct range *range) {
    switch (range->set->key_bytes) {
    case 4: return count_by_windows(counter, range, 4);
    case 8: return count_by_windows(counter, range, 8);
    default: return count_by_windows(counter, range, 16);
    }
}
