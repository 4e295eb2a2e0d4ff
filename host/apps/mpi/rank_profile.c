#include "apps/mpi/rank_profile.h"

#include "apps/cli/terminal/printable.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

static void print_row(const struct rank_profile *profile) {
    print_line(stderr, "%4u %7u %10" PRIu64 " %8" PRIu64 " %14" PRIu64 " %12" PRIu64 " %8" PRIu64 "  %s: %s on %s",
               profile->comm.rank, profile->threads, profile->memory_cap >> 20, profile->peak_resident_bytes >> 20,
               profile->halo_bytes / MAX(profile->generations, 1), profile->moved_bytes, profile->overlaps,
               profile->comm.host, profile->location.engine, profile->location.device);
}

void rank_profile_print(struct session *session) {
    struct rank_profile *own = &session->profile;
    struct rusage usage;
    own->comm = session->comm;
    own->peak_resident_bytes = getrusage(RUSAGE_SELF, &usage) ? 0 : (uint64_t)usage.ru_maxrss << 10;
    if (session->comm.rank) {
        comm_send(0, own, sizeof *own);
        return;
    }
    fprintf(stderr,
            "%" PRIu64 " trades in %" PRIu64 " generations; %" PRIu64 " moves of the edges; cut across axis %u\n",
            own->exchanges, own->generations, own->moves, own->axis);
    fputs("rank threads budget MiB peak MiB halo bytes/gen  moved bytes overlaps  where\n", stderr);
    print_row(own);
    for (unsigned rank = 1; rank < session->comm.ranks; rank++) {
        struct rank_profile profile;
        comm_receive(rank, &profile, sizeof profile);
        print_row(&profile);
    }
}
