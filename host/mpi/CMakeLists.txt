# ndlife-mpi, which is built when MPI is found.
