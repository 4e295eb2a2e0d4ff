# Embeds each kernels/**/NAME.cl in the library as `const char NAME_source[]`, declared in kernel_sources.h.
file(GLOB_RECURSE kernel_programs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl)
file(GLOB_RECURSE kernel_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.h)
set(embedded_dir ${PROJECT_BINARY_DIR}/embedded)
set(embed_script ${CMAKE_CURRENT_LIST_DIR}/embed_kernel.cmake)

set(declarations "")
foreach(program ${kernel_programs})
  get_filename_component(name ${program} NAME_WE)
  add_custom_command(
    OUTPUT ${embedded_dir}/${name}_source.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels -DPROGRAM=${program} -DNAME=${name}_source
            -DOUTPUT=${embedded_dir}/${name}_source.c -P ${embed_script}
    DEPENDS ${program} ${kernel_parts} ${embed_script}
    COMMENT "Embedding ${name}.cl"
    VERBATIM)
  target_sources(ndlife PRIVATE ${embedded_dir}/${name}_source.c)
  string(APPEND declarations "extern const char ${name}_source[];\n")
endforeach()

file(GENERATE OUTPUT ${embedded_dir}/kernel_sources.h CONTENT "#pragma once\n${declarations}")
target_include_directories(ndlife PUBLIC $<BUILD_INTERFACE:${embedded_dir}>)
