/* Finds out whether the driver ends long loops early. */
#include "common/progress.h"

/* Counts the rounds of a loop that a compiler cannot work out, since it does not know `zero`. */
kernel void probe_loop(PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    uint done = 0, zero = progress[PROGRESS_TWO] - 2;
    while (done < PROBE_ROUNDS) done += 1 + (done & zero);
    progress[PROGRESS_PROBED_ROUNDS] = done;
    END_KERNEL();
}
