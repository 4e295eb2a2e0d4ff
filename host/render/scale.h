/* How a range of coordinates, however wide, maps to a row of bins, and where its ticks fall. */
#ifndef NDLIFE_RENDER_SCALE_H
#define NDLIFE_RENDER_SCALE_H

#include <stdbool.h>
#include <stdint.h>

struct scale {
    unsigned axis;
    int64_t first;
    uint64_t max_offset; /* the last coordinate less the first */
    uint64_t step;       /* coordinates to a bin */
    int margin;          /* empty bins at each end */
    int bins;            /* margins included */
};

/* One bin for each coordinate. The number of bins saturates, above what any picture can show. */
struct scale scale_exact(unsigned axis, int64_t min, int64_t max, int margin);
/* The smallest step at which the range fits this many bins. */
uint64_t scale_step_for(const struct scale *scale, double bins);
void scale_set(struct scale *scale, uint64_t step, int margin);

/* Negative outside the range. */
static inline int scale_bin(const struct scale *scale, const int64_t *cell) {
    uint64_t offset = (uint64_t)cell[scale->axis] - (uint64_t)scale->first;
    if (offset > scale->max_offset) return -1;
    return (int)(scale->step == 1 ? offset : offset / scale->step) + scale->margin;
}

enum { MOST_TICKS = 12 };

struct ticks {
    int count;
    int64_t coordinates[MOST_TICKS];
    double positions[MOST_TICKS]; /* in bins */
    double widest;                /* the width of the widest label, in ems */
};

/* Ticks at round numbers, far enough apart for their labels. `across` and `down` give the length of the axis in ems. */
struct ticks scale_ticks(const struct scale *scale, double across, double down);

#endif
