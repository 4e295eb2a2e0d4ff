# The extension module, on Python's stable ABI. With PYTHONPATH set to this build folder, the package imports in place.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)

set(package ${CMAKE_CURRENT_BINARY_DIR}/ndlife)
file(GLOB sources CONFIGURE_DEPENDS *.c)
Python_add_library(ndlife-python MODULE ${sources})
target_compile_definitions(ndlife-python PRIVATE Py_LIMITED_API=0x03090000)
target_include_directories(ndlife-python PRIVATE ${PROJECT_SOURCE_DIR}/host) # for util/
target_link_libraries(ndlife-python PRIVATE ndlife)
if(NOT APPLE) # another libndlife in the process must not stand in for this one
  target_link_options(ndlife-python PRIVATE LINKER:--exclude-libs,ALL)
endif()
set_target_properties(ndlife-python PROPERTIES OUTPUT_NAME _native SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ndlife ndlife/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ndlife/${module} ${package}/${module} SYMBOLIC COPY_ON_ERROR)
endforeach()

if(SKBUILD)
  install(TARGETS ndlife-python DESTINATION .)
endif()
