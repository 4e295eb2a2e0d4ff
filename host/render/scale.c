#include "render/scale.h"

#include "base/context.h"
#include "render/text.h"

#include <math.h>

enum { TOO_MANY_BINS = 1 << 24 };

struct scale scale_exact(unsigned axis, int64_t min, int64_t max, int margin) {
    struct scale scale = {.axis = axis, .first = min, .max_offset = (uint64_t)max - (uint64_t)min};
    scale_set(&scale, 1, margin);
    return scale;
}

uint64_t scale_step_for(const struct scale *scale, double bins) {
    return scale->max_offset / (uint64_t)fmax(bins, 2) + 1;
}

void scale_set(struct scale *scale, uint64_t step, int margin) {
    scale->step = step;
    scale->margin = margin;
    scale->bins = (int)MIN(scale->max_offset / step, TOO_MANY_BINS) + 1 + 2 * margin;
}

static void add_tick(struct ticks *ticks, const struct scale *scale, __int128 coordinate) {
    ticks->coordinates[ticks->count] = (int64_t)coordinate;
    ticks->positions[ticks->count++] =
        ((double)(coordinate - scale->first) + 0.5) / (double)scale->step + scale->margin;
    ticks->widest = fmax(ticks->widest, text_width(label_of_coordinate((int64_t)coordinate).text, 1));
}

struct ticks scale_ticks(const struct scale *scale, double across, double down) {
    __int128 low = scale->first - (__int128)scale->margin * scale->step;
    __int128 high = MIN(low + (__int128)scale->bins * scale->step - 1, INT64_MAX);
    double span = scale->bins * (double)scale->step;
    low = MAX(low, INT64_MIN);
    /* Spacings run 1, 2, 5, 10, 20... */
    for (__int128 spacing = 1, turn = 0;; spacing = turn++ % 3 == 1 ? spacing / 2 * 5 : spacing * 2) {
        if ((high - low) / spacing >= MOST_TICKS) continue;
        struct ticks ticks = {0};
        for (__int128 at = (low / spacing + (low % spacing > 0)) * spacing; at <= high; at += spacing)
            add_tick(&ticks, scale, at);
        if (!ticks.count) add_tick(&ticks, scale, scale->first);
        double part = (double)spacing / span;
        if (ticks.count == 1 || fabs(across) * part >= ticks.widest + 2 || fabs(down) * part >= 2.5) return ticks;
    }
}
