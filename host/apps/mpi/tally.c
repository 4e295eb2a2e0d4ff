#include "apps/mpi/tally.h"

#include "apps/cli/terminal/printable.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

static void print_row(const struct tally *tally) {
    print_line(stderr, "%4u %7u %10" PRIu64 " %8" PRIu64 " %14" PRIu64 " %12" PRIu64 "  %s: %s on %s", tally->link.rank,
               tally->threads, tally->memory_cap >> 20, tally->peak_resident_bytes >> 20,
               tally->halo_bytes / MAX(tally->generations, 1), tally->moved_bytes, tally->link.host,
               tally->holder.engine, tally->holder.device);
}

void tally_print(struct team *team) {
    struct tally *own = &team->tally;
    struct rusage usage;
    own->link = team->link;
    own->peak_resident_bytes = getrusage(RUSAGE_SELF, &usage) ? 0 : (uint64_t)usage.ru_maxrss << 10;
    if (team->link.rank) {
        link_send(0, own, sizeof *own);
        return;
    }
    fprintf(stderr,
            "%" PRIu64 " trades in %" PRIu64 " generations; %" PRIu64 " moves of the edges; cut across axis %u\n",
            own->trades, own->generations, own->moves, own->axis);
    fputs("rank threads budget MiB peak MiB halo bytes/gen  moved bytes  where\n", stderr);
    print_row(own);
    for (unsigned rank = 1; rank < team->link.ranks; rank++) {
        struct tally tally;
        link_receive(rank, &tally, sizeof tally);
        print_row(&tally);
    }
}
