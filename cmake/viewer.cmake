# The viewer: its page in the library, and its server in the program. Without their packages the build goes on, and
# the commands that need them say what to install.
find_path(NDLIFE_THREE three.min.js PATHS /usr /usr/local ${CMAKE_PREFIX_PATH} PATH_SUFFIXES share/javascript/three
  DOC "The folder of three.js r111, with three.min.js and examples/js/")
find_path(NDLIFE_MICROHTTPD microhttpd.h DOC "The folder of microhttpd.h")

file(GLOB page_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/viewer/*)
set(page_source ${PROJECT_BINARY_DIR}/embedded/viewer_page.c)
set(three_licence ${PROJECT_SOURCE_DIR}/docs/three-licence.txt)
if(NDLIFE_THREE)
  list(APPEND page_parts ${NDLIFE_THREE}/three.min.js)
else()
  message(STATUS "No three.js (libjs-three): ndlife view and .html outputs will be refused")
endif()
add_custom_command(
  OUTPUT ${page_source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/viewer -DTHREE=${NDLIFE_THREE} -DLICENCE=${three_licence}
          -DOUTPUT=${page_source} -P ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
  DEPENDS ${page_parts} ${three_licence} ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
  COMMENT "Embedding the viewer's page"
  VERBATIM)
target_sources(ndlife PRIVATE ${page_source})

if(NDLIFE_MICROHTTPD)
  target_include_directories(ndlife-commands PRIVATE ${NDLIFE_MICROHTTPD})
  target_link_libraries(ndlife-commands PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  set_source_files_properties(host/apps/cli/view/http.c PROPERTIES COMPILE_DEFINITIONS HAS_MICROHTTPD)
else()
  message(STATUS "No microhttpd.h (libmicrohttpd-dev): ndlife view will be refused")
endif()
