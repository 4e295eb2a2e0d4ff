# Each test_*.c is one cmocka program, linked with the helpers in support/.
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_package(GIF 5 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../host ../kernels ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC ndlife-commands ${CMOCKA_LIBRARY} m PRIVATE PNG::PNG GIF::GIF)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
  add_dependencies(${program} ndlife-cli) # some drive it
  add_test(NAME ${program} COMMAND ${program})
endforeach()
target_include_directories(test_views PRIVATE ${JANSSON_INCLUDE_DIR})

add_test(NAME test_sequences-gpu COMMAND test_sequences gpu)
add_test(NAME test_views-large COMMAND test_views large)
set_tests_properties(test_sequences-gpu test_views-large PROPERTIES LABELS slow)
add_test(NAME test_primitives-wide COMMAND test_primitives wide)
set_tests_properties(test_primitives-wide PROPERTIES LABELS exhaustive)
add_test(NAME test_tile_variants-all COMMAND test_tile_variants all)
set_tests_properties(test_tile_variants-all PROPERTIES LABELS exhaustive)
add_test(NAME test_batches-all COMMAND test_batches all)
set_tests_properties(test_batches-all PROPERTIES LABELS exhaustive)

# The conformance suite runs once for each row of the table in its main.c.
file(GLOB conformance_sources CONFIGURE_DEPENDS conformance/*.c)
add_executable(conformance ${conformance_sources})
set_target_properties(conformance PROPERTIES OUTPUT_NAME test_conformance)
target_link_libraries(conformance PRIVATE test_support)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS conformance/main.c)
file(STRINGS conformance/main.c rows REGEX "{\\.name = \"")
function(add_conformance_test name label)
  add_test(NAME conformance-${name} COMMAND conformance ${ARGN})
  set_tests_properties(conformance-${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${label}" COST 100) # start first
endfunction()
foreach(row ${rows})
  string(REGEX REPLACE "^[^\"]*\"([^\"]*)\".*" "\\1" configuration "${row}")
  if(configuration MATCHES "-(cramped|rusticl)$")
    add_conformance_test(${configuration} exhaustive ${configuration} --usual)
  elseif(configuration MATCHES "^hashlife-(baseline|avx512)$") # test_hashlife samples their kernels
    add_conformance_test(${configuration} exhaustive ${configuration})
  elseif(configuration MATCHES "^(cl|hashlife)-")
    add_conformance_test(${configuration} "" ${configuration} --quick)
    add_conformance_test(${configuration}-costly exhaustive ${configuration} --costly)
  else()
    add_conformance_test(${configuration} "" ${configuration})
  endif()
  if(configuration MATCHES "^cl-tile-")
    add_conformance_test(${configuration}-varied exhaustive ${configuration} --varied)
  endif()
endforeach()
# CI's sample of those, the tests that compile too many kernels to be quick, and the native kernels' third copy.
set_tests_properties(conformance-cl-sort-cpu-costly conformance-cl-tile-gpu-costly conformance-cl-sort-gpu
  conformance-cl-brick-gpu conformance-cl-tile-gpu test_tile_variants test_bricks test_cl_sort test_selftest test_tiles
  test_bench conformance-cl-tile-cpu conformance-cpu-tile-avx512 conformance-cpu-brick-avx512 PROPERTIES LABELS slow)
if(NOT NDLIFE_SANITIZE) # which leaves out the slow tests, and needs these for their host code
  set_tests_properties(test_profile test_strips test_transfers PROPERTIES LABELS slow)
endif()

add_subdirectory(oclgrind)
foreach(folder faults queries portability fuzz mpi layers pages viewer)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
