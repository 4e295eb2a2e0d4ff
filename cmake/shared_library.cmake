# libndlife.so, from the static library's objects. Linking that library too brings what they depend on.
add_library(ndlife-shared SHARED $<TARGET_OBJECTS:ndlife>)
add_library(ndlife::ndlife ALIAS ndlife-shared)
target_link_libraries(ndlife-shared PRIVATE ndlife)
target_include_directories(ndlife-shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>)
set_target_properties(ndlife-shared PROPERTIES
  OUTPUT_NAME ndlife EXPORT_NAME ndlife VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ndlife)
install(TARGETS ndlife-shared EXPORT ndlife INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
add_dependencies(ndlife-installable ndlife-shared)
install(FILES host/include/ndlife.h TYPE INCLUDE)
install(EXPORT ndlife NAMESPACE ndlife:: FILE ndlifeConfig.cmake DESTINATION ${cmake_folder})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(ndlifeConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ndlifeConfigVersion.cmake DESTINATION ${cmake_folder})

# The paths start from the file's own, since the prefix may be chosen at install time.
file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/ndlife.pc.in ndlife.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ndlife.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
