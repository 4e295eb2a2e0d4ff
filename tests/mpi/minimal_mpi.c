/* Preloaded, this turns MPI into one that gives as little as it may, through the standard's profiling interface. */
#include <mpi.h>
#include <stdlib.h>

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int failure = PMPI_Init_thread(argc, argv, required, provided);
    if (getenv("GRANT_NO_THREADS")) *provided = MPI_THREAD_SINGLE;
    return failure;
}

/* Makes no progress. */
int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status) {
    (void)request, (void)status;
    *flag = 0;
    return MPI_SUCCESS;
}
