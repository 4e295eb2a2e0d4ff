# Builds a copy of the program that logs its costly queries, by wrapping them at link time.
if(APPLE)
  message(STATUS "The program's queries will not be tested: that needs a GNU linker")
  return()
endif()

add_executable(ndlife-logged logged.c ${PROJECT_SOURCE_DIR}/host/apps/cli/main.c)
target_link_libraries(ndlife-logged PRIVATE ndlife-commands)
foreach(query population_text bounds digest)
  target_link_options(ndlife-logged PRIVATE LINKER:--wrap=ndlife_world_${query})
endforeach()

add_executable(test_queries main.c)
target_link_libraries(test_queries PRIVATE test_support)
target_compile_definitions(test_queries PRIVATE LOGGED_PROGRAM="$<TARGET_FILE:ndlife-logged>")
add_dependencies(test_queries ndlife-logged)
add_test(NAME test_queries COMMAND test_queries)
