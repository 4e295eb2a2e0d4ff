# Script: writes OUTPUT, a C file that defines viewer_page as ROOT/index.html with its style, three.js and its modules
# inlined. Joining the modules here spares the build a bundler, and so Node.
cmake_minimum_required(VERSION 3.16)
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

# Appends the module to `script`, after those that it imports. Each becomes a function that returns its exports, so a
# module may use only `import {a, b} from "./name.js"`, and `export` before a declaration.
function(append_module name)
  if(script MATCHES "const module_${name} =")
    return()
  endif()
  file(READ ${ROOT}/${name}.js text)
  set(import "import ({[^}]*}) from \"\\./([a-z_]+)\\.js\"")
  set(export "\nexport ((async function|function|class|const) ([A-Za-z0-9_]+))")
  string(REGEX MATCHALL "${import}" imports "${text}")
  foreach(line IN LISTS imports)
    string(REGEX REPLACE "${import}" "\\2" imported "${line}")
    append_module(${imported})
  endforeach()
  string(REGEX MATCHALL "${export}" exports "${text}")
  list(TRANSFORM exports REPLACE ".* " "")
  list(JOIN exports ", " exports)
  string(REGEX REPLACE "${import}" "const \\1 = module_\\2" text "${text}")
  string(REGEX REPLACE "${export}" "\n\\1" text "${text}")
  set(script "${script}const module_${name} = (() => {\n${text}return {${exports}};\n})();\n" PARENT_SCOPE)
endfunction()

set(page "")
if(THREE)
  set(script "")
  append_module(main)
  file(READ ${ROOT}/index.html page)
  file(READ ${ROOT}/style.css style)
  file(READ ${LICENCE} licence)
  file(READ ${THREE}/three.min.js three)
  file(READ ${THREE}/examples/js/controls/OrbitControls.js controls)
  string(REPLACE "<link rel=\"stylesheet\" href=\"style.css\">" "<style>\n${style}</style>" page "${page}")
  string(REPLACE "<script type=\"module\" src=\"main.js\"></script>"
    "<script>\n/*\n${licence}*/\n${three}\n${controls}</script>\n<script type=\"module\">\n${script}</script>"
    page "${page}")
endif()
get_filename_component(folder ${OUTPUT} DIRECTORY)
file(WRITE ${folder}/viewer.html "${page}")
embed_text(${folder}/viewer.html viewer_page ${OUTPUT})
