#include "apps/mpi/link.h"

#include "base/cgroup.h"
#include "base/context.h"
#include "base/machine.h"
#include "util/clock.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* MPI leaks as it starts and as it ends, from plug-ins that are unloaded before a suppression could name them. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define LEAK_CHECK(action) __lsan_##action()
#else
#define LEAK_CHECK(action) ((void)0)
#endif

#define EAGER_SECONDS 1e-3
#define LONGEST_NAP_SECONDS 5e-3
#define NAP_SHARE (1.0 / 16) /* of the wait so far, which is then the most that napping adds to it */

/* Polls with MPI_Test, since the standard promises that repeating it makes progress. */
static MPI_Status complete(MPI_Request *request) {
    MPI_Status status;
    double start = clock_seconds();
    for (int done; !MPI_Test(request, &done, &status) && !done;) {
        double waited = clock_seconds() - start;
        if (waited < EAGER_SECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * MIN(waited * NAP_SHARE, LONGEST_NAP_SECONDS))}, NULL);
    }
    return status;
}

/* The launcher may have bound each rank to cores of its own, or none, or groups of them to a socket. A core counts for
 * a rank as one over the number of ranks that may run on it. The ranks are taken to share any CPU quota. */
static unsigned share_of_cores(MPI_Comm host, unsigned ranks_on_host) {
    double share = 0;
#ifdef __linux__
    cpu_set_t own;
    if (sched_getaffinity(0, sizeof own, &own)) CPU_ZERO(&own);
    int users[CPU_SETSIZE];
    for (size_t core = 0; core < CPU_SETSIZE; core++) users[core] = CPU_ISSET(core, &own);
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, host);
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &own)) share += 1.0 / users[core];
#else
    (void)host;
#endif
    if (share == 0) share = (double)machine_threads() / ranks_on_host;
    double quota = (double)cgroup_cpus("") / ranks_on_host;
    share = MIN(share, quota);
    return MAX((unsigned)(share + 1e-6), 1);
}

static void find_place(MPI_Comm group, unsigned *rank, unsigned *ranks) {
    int index, count;
    MPI_Comm_rank(group, &index);
    MPI_Comm_size(group, &count);
    *rank = (unsigned)index;
    *ranks = (unsigned)count;
}

/* Only the main thread calls MPI, but the engines and the OpenCL drivers run others beside it. */
static void require_threads(int granted, unsigned rank) {
    MPI_Allreduce(MPI_IN_PLACE, &granted, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (granted >= MPI_THREAD_FUNNELED) return;
    if (!rank)
        fputs("ndlife: this MPI grants only MPI_THREAD_SINGLE, and ndlife-mpi needs MPI_THREAD_FUNNELED; "
              "use an MPI that was built with support for threads\n",
              stderr);
    link_close();
    _exit(EXIT_FAILURE);
}

struct link link_open(int *argc, char ***argv) {
    int granted;
    LEAK_CHECK(disable);
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &granted);
    LEAK_CHECK(enable);
    struct link link = {0};
    find_place(MPI_COMM_WORLD, &link.rank, &link.ranks);
    require_threads(granted, link.rank);
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    find_place(host, &link.rank_on_host, &link.ranks_on_host);
    link.cores = share_of_cores(host, link.ranks_on_host);
    MPI_Comm_free(&host);
    gethostname(link.host, sizeof link.host - 1);
    return link;
}

void link_close(void) {
    LEAK_CHECK(do_leak_check);
    MPI_Finalize();
}

void link_abort(const char *message) {
    fprintf(stderr, "ndlife: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _exit(EXIT_FAILURE);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test completes a request
void link_send(unsigned to, const void *data, size_t bytes) {
    MPI_Request request;
    MPI_Isend(data, (int)bytes, MPI_BYTE, (int)to, 0, MPI_COMM_WORLD, &request);
    complete(&request);
}

size_t link_receive(unsigned from, void *data, size_t capacity) {
    MPI_Request request;
    int bytes;
    MPI_Irecv(data, (int)capacity, MPI_BYTE, (int)from, 0, MPI_COMM_WORLD, &request);
    MPI_Status status = complete(&request);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    return (size_t)bytes;
}

void link_broadcast(unsigned from, void *data, size_t bytes) {
    MPI_Request request;
    MPI_Ibcast(data, (int)bytes, MPI_BYTE, (int)from, MPI_COMM_WORLD, &request);
    complete(&request);
}

void link_share(const void *own, size_t bytes, void *all) {
    MPI_Request request;
    MPI_Iallgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD, &request);
    complete(&request);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
