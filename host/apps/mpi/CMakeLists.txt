# ndlife-mpi, which is built when MPI is found.
find_package(MPI COMPONENTS C QUIET)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found, so ndlife-mpi will not be built")
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS *.c)
add_executable(ndlife-mpi ${mpi_sources})
set_target_properties(ndlife-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(ndlife-mpi PRIVATE ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(ndlife-mpi PRIVATE ndlife-commands MPI::MPI_C)

install(TARGETS ndlife-mpi RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
add_dependencies(ndlife-installable ndlife-mpi)
