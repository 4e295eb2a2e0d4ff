if(NOT TARGET ndlife-mpi)
  return()
endif()
find_package(MPI COMPONENTS C REQUIRED QUIET) # its target is local to the folder that found it

add_executable(test_mpi_layout test_layout.c ${PROJECT_SOURCE_DIR}/host/apps/mpi/layout.c)
target_link_libraries(test_mpi_layout PRIVATE test_support)
add_test(NAME mpi-layout COMMAND test_mpi_layout)

add_executable(test_mpi_queries test_queries.c) # test_mpi launches it
target_link_libraries(test_mpi_queries PRIVATE ndlife-ranks test_support)

add_library(minimal_mpi MODULE minimal_mpi.c)
set_target_properties(minimal_mpi PROPERTIES C_VISIBILITY_PRESET default)
target_link_libraries(minimal_mpi PRIVATE MPI::MPI_C)

add_executable(test_mpi main.c launch.c worlds.c searches.c failures.c machine.c)
target_link_libraries(test_mpi PRIVATE test_support)
target_compile_definitions(test_mpi PRIVATE MPIEXEC="${MPIEXEC_EXECUTABLE}" MINIMAL_MPI="$<TARGET_FILE:minimal_mpi>"
                                            QUERIES="$<TARGET_FILE:test_mpi_queries>")
add_dependencies(test_mpi ndlife-cli ndlife-mpi minimal_mpi test_mpi_queries)
add_test(NAME mpi COMMAND test_mpi)
set_tests_properties(mpi PROPERTIES LABELS slow COST 100) # start early, so as not to run alone at the end
add_test(NAME mpi-costly COMMAND test_mpi --costly)
set_tests_properties(mpi-costly PROPERTIES LABELS exhaustive)
