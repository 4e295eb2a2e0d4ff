# What host/render/ and the picture formats need. The font is rasterised into the library as it is built, so the
# program needs neither FreeType nor a font file.
find_package(PNG REQUIRED)
find_path(CGIF_INCLUDE_DIR cgif.h REQUIRED)
find_library(CGIF_LIBRARY cgif REQUIRED)
target_include_directories(ndlife PRIVATE ${CGIF_INCLUDE_DIR})
target_link_libraries(ndlife PRIVATE PNG::PNG ${CGIF_LIBRARY})

find_package(Freetype REQUIRED)
find_file(NDLIFE_FONT DejaVuSans.ttf REQUIRED
  PATHS /usr ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX
  PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu share/fonts/dejavu-sans-fonts share/fonts/TTF
                share/fonts/truetype fonts
  DOC "The TrueType font of captions")
add_executable(bake_font ${CMAKE_CURRENT_LIST_DIR}/bake_font.c)
target_include_directories(bake_font PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(bake_font PRIVATE Freetype::Freetype)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/font.c
  COMMAND bake_font ${NDLIFE_FONT} ${PROJECT_BINARY_DIR}/font.c
  DEPENDS bake_font ${NDLIFE_FONT}
  COMMENT "Embedding the font"
  VERBATIM)
target_sources(ndlife PRIVATE ${PROJECT_BINARY_DIR}/font.c)
