# Text that is not ours: file names, and the strings of a driver that is preloaded over the real one.
if(APPLE)
  return()
endif()

add_library(odd_driver MODULE odd_driver.c)
set_target_properties(odd_driver PROPERTIES C_VISIBILITY_PRESET default)
target_compile_definitions(odd_driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(odd_driver PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_executable(test_text main.c)
target_link_libraries(test_text PRIVATE test_support)
target_compile_definitions(test_text PRIVATE ODD_DRIVER="$<TARGET_FILE:odd_driver>")
add_dependencies(test_text ndlife-cli odd_driver)
add_test(NAME text COMMAND test_text)
