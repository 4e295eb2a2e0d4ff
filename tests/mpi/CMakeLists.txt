# MPIEXEC_EXECUTABLE is in the cache, from the search for MPI.
if(NOT TARGET ndlife-mpi)
  return()
endif()

add_executable(test_mpi_layout test_layout.c ${PROJECT_SOURCE_DIR}/host/mpi/layout.c)
target_link_libraries(test_mpi_layout PRIVATE test_support)
add_test(NAME mpi-layout COMMAND test_mpi_layout)

add_executable(test_mpi main.c launch.c worlds.c failures.c machine.c)
target_link_libraries(test_mpi PRIVATE test_support)
target_compile_definitions(test_mpi PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}")
add_dependencies(test_mpi ndlife-cli ndlife-mpi)
add_test(NAME mpi COMMAND test_mpi)
add_test(NAME mpi-costly COMMAND test_mpi --costly)
set_tests_properties(mpi-costly PROPERTIES LABELS slow)
