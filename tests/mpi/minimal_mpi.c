/* Preloaded, this turns MPI into one that gives as little as it may, through the standard's profiling interface. */
#include <mpi.h>
#include <stdlib.h>

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int failure = PMPI_Init_thread(argc, argv, required, provided);
    if (getenv("GRANT_NO_THREADS")) *provided = MPI_THREAD_SINGLE;
    return failure;
}

static double sent_at;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    sent_at = PMPI_Wtime();
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

/* Halos take at least HALO_SECONDS, as on a slow network. */
int MPI_Testall(int count, MPI_Request array_of_requests[], int *flag, MPI_Status array_of_statuses[]) {
    const char *delay = getenv("HALO_SECONDS");
    *flag = 0;
    if (delay && PMPI_Wtime() < sent_at + strtod(delay, NULL)) return MPI_SUCCESS;
    return PMPI_Testall(count, array_of_requests, flag, array_of_statuses);
}

/* Makes no progress. */
int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status) {
    (void)request, (void)status;
    *flag = 0;
    return MPI_SUCCESS;
}
