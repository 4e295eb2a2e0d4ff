/* How every kernel proves that it ran to its end, since a driver may drop a launch and still report success:
 *
 *     kernel void name(global uint *data, PROGRESS_PARAMETERS) {
 *         BEGIN_KERNEL();
 *         ...
 *         END_KERNEL();
 *     }
 *
 * program_launch supplies the parameters, and each wait checks the counts. No work-item may return in between.
 * Prefer the group's and the local id to get_global_id, about which Mesa prints a warning after a branch.
 *
 * Launches take turns between two counters of finished groups. A launch does nothing unless the counter of the launch
 * before it has the expected value, so no kernel runs on the garbage that a dropped one leaves. */
#ifndef NDLIFE_COMMON_PROGRESS_H
#define NDLIFE_COMMON_PROGRESS_H

/* The words of the progress buffer, after the two counters. */
enum { PROGRESS_TWO = 2, PROGRESS_PROBED_ROUNDS, PROGRESS_WORDS };
/* Bit 0 of a counter is its own index. */
enum { PROGRESS_LOOP_WAS_CUT = 2, PROGRESS_PER_GROUP = 4 };
/* What loop_probe.cl leaves in PROGRESS_PROBED_ROUNDS, unless the driver limits loops. */
enum { PROBE_ROUNDS = 1 << 18 };

#ifdef __OPENCL_C_VERSION__
#define PROGRESS_PARAMETERS global uint *progress, uint expected_progress

/* The whole group returns, or none of it, so this may come before barriers. */
#define BEGIN_KERNEL()                                                                                                 \
    global uint *own_progress = progress + (~expected_progress & 1);                                                   \
    if (progress[expected_progress & 1] != expected_progress) return

#define END_KERNEL()                                                                                                   \
    CHECK_LOOPS();                                                                                                     \
    if (get_local_id(0) == 0) atomic_add(own_progress, PROGRESS_PER_GROUP)

#ifdef LOOPS_ARE_LIMITED
/* Mesa's llvmpipe gives all of a work-item's loops 65,535 rounds between them, and each loop one round after that. So
 * one more loop of two rounds shows whether any was cut short. */
#define CHECK_LOOPS()                                                                                                  \
    uint last_rounds = 0;                                                                                              \
    while (last_rounds < ((volatile global uint *)progress)[PROGRESS_TWO]) last_rounds++;                              \
    if (last_rounds != 2) atomic_or(own_progress, PROGRESS_LOOP_WAS_CUT)
#else
#define CHECK_LOOPS() (void)0
#endif
#endif

#endif
