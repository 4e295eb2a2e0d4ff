# Each program here runs kernels on small inputs under Oclgrind, which sees races that a CPU device hides.
find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND OR APPLE)
  message(STATUS "The kernels will not be checked for races: that needs Oclgrind and a GNU linker")
  return()
endif()

add_library(oclgrind_shim OBJECT shim/unset_bytes.c)
target_link_libraries(oclgrind_shim PUBLIC test_support OpenCL::OpenCL)
target_compile_definitions(oclgrind_shim PRIVATE CL_TARGET_OPENCL_VERSION=120)
foreach(call clEnqueueWriteBuffer clEnqueueCopyBuffer clReleaseMemObject)
  target_link_options(oclgrind_shim INTERFACE LINKER:--wrap=${call})
endforeach()

file(GLOB gated_sources CONFIGURE_DEPENDS *.c)
foreach(source ${gated_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(oclgrind_${name} ${source})
  target_link_libraries(oclgrind_${name} PRIVATE oclgrind_shim)
  add_test(NAME oclgrind-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/gate.sh $<TARGET_FILE:oclgrind_${name}>)
endforeach()

set_tests_properties(oclgrind-cl_sort oclgrind-cl_tile oclgrind-cl_brick oclgrind-tile_edit PROPERTIES LABELS slow)

# The gate must fail on this one, and for the right reason.
set_tests_properties(oclgrind-racy PROPERTIES PASS_REGULAR_EXPRESSION "data race.*gate: Oclgrind found a fault")

add_executable(oclgrind_count count/workloads.c)
target_link_libraries(oclgrind_count PRIVATE test_support)
function(add_traffic_test workload most_bytes label)
  add_test(NAME oclgrind-traffic-${workload}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/count.sh $<TARGET_FILE:oclgrind_count> ${workload} ${most_bytes})
  set_tests_properties(oclgrind-traffic-${workload} PROPERTIES LABELS ${label})
endfunction()
add_traffic_test(sort 12.8 exhaustive) # 3.2 of its keys
add_traffic_test(cl-sort-3d 240 slow)
add_traffic_test(cl-sort-swarm 250 exhaustive)
add_traffic_test(cl-tile-4d 1750 exhaustive)
add_traffic_test(cl-brick-swarm 200 exhaustive)
