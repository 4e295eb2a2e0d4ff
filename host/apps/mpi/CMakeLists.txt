# ndlife-mpi, which is built when MPI is found.
find_package(MPI COMPONENTS C QUIET)
if(NOT MPI_C_FOUND)
  message(STATUS "MPI was not found, so ndlife-mpi will not be built")
  return()
endif()

file(GLOB mpi_sources CONFIGURE_DEPENDS *.c)
list(FILTER mpi_sources EXCLUDE REGEX "/main\\.c$")
add_library(ndlife-ranks STATIC ${mpi_sources})
target_link_libraries(ndlife-ranks PUBLIC ndlife-commands PRIVATE MPI::MPI_C)
target_include_directories(ndlife-ranks PRIVATE ${PROJECT_SOURCE_DIR}/kernels)

add_executable(ndlife-mpi main.c)
set_target_properties(ndlife-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(ndlife-mpi PRIVATE ndlife-ranks)

install(TARGETS ndlife-mpi RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
add_dependencies(ndlife-installable ndlife-mpi)
