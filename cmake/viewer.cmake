# The viewer: its page in the library, and its server in the program. Without their packages the build goes on, and
# the commands that need them say what to install.
find_path(NDLIFE_THREE three.min.js PATHS /usr /usr/local ${CMAKE_PREFIX_PATH} PATH_SUFFIXES share/javascript/three
  DOC "The folder of three.js r111, with three.min.js and examples/js/")
find_path(NDLIFE_MICROHTTPD microhttpd.h DOC "The folder of microhttpd.h")

# Counts the folder in `variable` as not found unless its file matches, so that the next configuration looks again.
function(require_in_folder variable name pattern)
  if(NOT ${variable})
    return()
  endif()
  set(path ${${variable}}/${name})
  set(text "")
  if(EXISTS ${path})
    file(READ ${path} text)
  endif()
  if(text MATCHES "${pattern}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path}) # its package may be upgraded or removed
  else()
    message(STATUS "${path} is missing, or of another version")
    set_property(CACHE ${variable} PROPERTY VALUE ${variable}-NOTFOUND)
  endif()
endfunction()

set(three_controls examples/js/controls/OrbitControls.js)
require_in_folder(NDLIFE_THREE three.min.js "REVISION ?= ?[\"']111[\"']") # its interface changes with each revision
require_in_folder(NDLIFE_THREE ${three_controls} "OrbitControls ?= ?function")
require_in_folder(NDLIFE_MICROHTTPD microhttpd.h "enum MHD_Result") # from 0.9.71

file(GLOB page_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/viewer/*)
set(page_source ${PROJECT_BINARY_DIR}/embedded/viewer_page.c)
set(three_licence ${PROJECT_SOURCE_DIR}/docs/three-licence.txt)
if(NDLIFE_THREE)
  list(APPEND page_parts ${NDLIFE_THREE}/three.min.js ${NDLIFE_THREE}/${three_controls})
else()
  message(STATUS "No three.js r111 (libjs-three): ndlife view and .html outputs will be refused")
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
