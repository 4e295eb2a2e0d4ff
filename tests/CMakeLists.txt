# Each test_*.c is one cmocka program, linked with the helpers in support/.
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC . ../host ../kernels ${CMOCKA_INCLUDE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC ndlife ${CMOCKA_LIBRARY} m)

file(GLOB test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source ${test_sources})
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE test_support)
  add_dependencies(${program} ndlife-cli) # some drive it
  add_test(NAME ${program} COMMAND ${program})
endforeach()

# The conformance suite runs once for each row of the table in its main.c.
file(GLOB conformance_sources CONFIGURE_DEPENDS conformance/*.c)
add_executable(conformance ${conformance_sources})
set_target_properties(conformance PROPERTIES OUTPUT_NAME test_conformance)
target_link_libraries(conformance PRIVATE test_support)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS conformance/main.c)
file(STRINGS conformance/main.c rows REGEX "{\\.name = \"")
foreach(row ${rows})
  string(REGEX REPLACE "^[^\"]*\"([^\"]*)\".*" "\\1" configuration "${row}")
  add_test(NAME conformance-${configuration} COMMAND conformance ${configuration})
  set_tests_properties(conformance-${configuration} PROPERTIES SKIP_RETURN_CODE 77 COST 100) # the longest tests start first
endforeach()

add_subdirectory(oclgrind)
foreach(folder faults portability fuzz)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
