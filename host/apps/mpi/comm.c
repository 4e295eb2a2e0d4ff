#include "apps/mpi/comm.h"

#include "base/cgroup.h"
#include "base/context.h"
#include "base/machine.h"
#include "base/memory.h"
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
#define LONGEST_SLEEP_SECONDS 5e-3
#define SLEEP_SHARE (1.0 / 16) /* of the wait so far, which bounds the delay that sleeping adds */

/* Polls with MPI_Test, since the standard promises that repeating it makes progress. */
static MPI_Status complete(MPI_Request *request) {
    MPI_Status status;
    double start = clock_seconds();
    for (int done; !MPI_Test(request, &done, &status) && !done;) {
        double waited = clock_seconds() - start;
        if (waited < EAGER_SECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * MIN(waited * SLEEP_SHARE, LONGEST_SLEEP_SECONDS))},
                      NULL);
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

static void find_rank(MPI_Comm group, unsigned *rank, unsigned *ranks) {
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
    comm_close();
    _exit(EXIT_FAILURE);
}

struct comm comm_open(int *argc, char ***argv) {
    int granted;
    LEAK_CHECK(disable);
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &granted);
    LEAK_CHECK(enable);
    struct comm comm = {0};
    find_rank(MPI_COMM_WORLD, &comm.rank, &comm.ranks);
    require_threads(granted, comm.rank);
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    find_rank(host, &comm.rank_on_host, &comm.ranks_on_host);
    comm.cores = share_of_cores(host, comm.ranks_on_host);
    MPI_Comm_free(&host);
    gethostname(comm.host, sizeof comm.host - 1);
    return comm;
}

void comm_close(void) {
    LEAK_CHECK(do_leak_check);
    MPI_Finalize();
}

void comm_abort(const char *message) {
    fprintf(stderr, "ndlife: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _exit(EXIT_FAILURE);
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know that MPI_Test completes a request
void comm_send(unsigned to, const void *data, size_t bytes) {
    MPI_Request request;
    MPI_Isend(data, (int)bytes, MPI_BYTE, (int)to, 0, MPI_COMM_WORLD, &request);
    complete(&request);
}

size_t comm_receive(unsigned from, void *data, size_t capacity) {
    MPI_Request request;
    int bytes;
    MPI_Irecv(data, (int)capacity, MPI_BYTE, (int)from, 0, MPI_COMM_WORLD, &request);
    MPI_Status status = complete(&request);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    return (size_t)bytes;
}

struct comm_transfer {
    int ranks, count;
    MPI_Request requests[];
};

struct comm_transfer *comm_transfer_new(ndlife_context *context, unsigned ranks) {
    struct comm_transfer *transfer = memory_new(context, 1, sizeof *transfer + 2 * sizeof(MPI_Request) * ranks);
    if (transfer) transfer->ranks = (int)ranks;
    return transfer;
}

void comm_transfer_start(struct comm_transfer *transfer, const struct comm_message *out,
                         const struct comm_message *in) {
    MPI_Request *next = transfer->requests;
    for (int rank = 0; rank < transfer->ranks; rank++) {
        if (in[rank].bytes) MPI_Irecv(in[rank].data, (int)in[rank].bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD, next++);
        if (out[rank].bytes) MPI_Isend(out[rank].data, (int)out[rank].bytes, MPI_BYTE, rank, 0, MPI_COMM_WORLD, next++);
    }
    transfer->count = (int)(next - transfer->requests);
}

bool comm_transfer_wait(struct comm_transfer *transfer, double seconds) {
    for (double start = clock_seconds(); transfer->count;) {
        int done;
        MPI_Testall(transfer->count, transfer->requests, &done, MPI_STATUSES_IGNORE);
        double waited = clock_seconds() - start;
        if (done) break;
        if (waited >= seconds) return false;
        sched_yield(); /* each poll may move only a fragment, so sleeping would slow the transfer */
    }
    transfer->count = 0;
    return true;
}

void comm_broadcast(unsigned from, void *data, size_t bytes) {
    MPI_Request request;
    MPI_Ibcast(data, (int)bytes, MPI_BYTE, (int)from, MPI_COMM_WORLD, &request);
    complete(&request);
}

void comm_all_gather(const void *own, size_t bytes, void *all) {
    MPI_Request request;
    MPI_Iallgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, MPI_COMM_WORLD, &request);
    complete(&request);
}

void comm_all_to_all(uint64_t *values) {
    MPI_Request request;
    MPI_Ialltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, values, 1, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    complete(&request);
}

void comm_sum(unsigned rank, uint64_t *values, size_t count) {
    enum { MOST_AT_ONCE = 1 << 16 }; /* bounds the buffers that MPI allocates */
    for (size_t first = 0; first < count; first += MOST_AT_ONCE) {
        MPI_Request request;
        MPI_Ireduce(rank ? values + first : MPI_IN_PLACE, rank ? NULL : values + first,
                    (int)MIN(count - first, MOST_AT_ONCE), MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD, &request);
        complete(&request);
    }
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)
