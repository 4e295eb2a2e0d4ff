/* Finds out whether the driver ends long loops early. */
#include "common/progress.h"

/* Counts the rounds of a loop that a compiler cannot work out, since `zero` might be anything. */
kernel void probe_loop(uint rounds, uint zero, PROGRESS_PARAMETERS) {
    BEGIN_KERNEL();
    uint done = 0;
    while (done < rounds) done += 1 + (done & zero);
    if (get_global_id(0) == 0) progress[PROGRESS_PROBED_ROUNDS] = done;
    END_KERNEL();
}
