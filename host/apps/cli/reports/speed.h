/* A spaceship's speed in the usual notation. */
#ifndef NDLIFE_APPS_CLI_REPORTS_SPEED_H
#define NDLIFE_APPS_CLI_REPORTS_SPEED_H

#include <ndlife.h>

struct speed {
    char text[(NDLIFE_MAX_DIMS + 2) * sizeof "18446744073709551615"];
};

/* In lowest terms: "c/4 diagonal", "2c/5 orthogonal" or "(2,1)c/6 oblique". */
struct speed speed_of(const int64_t *shift, uint64_t period, unsigned dims);

#endif
