cmake_minimum_required(VERSION 3.19)

file(STRINGS host/include/ndlife.h version_line REGEX "^#define NDLIFE_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(ndlife VERSION ${version} LANGUAGES C DESCRIPTION "Life-like automata on an N-dimensional lattice")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(NDLIFE_TESTS "Build the tests (needs cmocka)" OFF)
option(NDLIFE_PYTHON "Build the Python package (needs Python's headers)" OFF)
option(NDLIFE_BENCH "Offer the target sort_race (needs C++ and Boost)" OFF)
option(NDLIFE_WERROR "Treat warnings as errors" OFF)
option(NDLIFE_SANITIZE "Build with ASan and UBSan" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow)
if(NDLIFE_WERROR)
  add_compile_options(-Werror)
endif()
if(NDLIFE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(SMALL_CODE)
endif()

if(SKBUILD) # in a wheel, these stand for the prefix of the Python that installs it
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(CMAKE_INSTALL_DATAROOTDIR ${SKBUILD_DATA_DIR}/share)
endif()
include(GNUInstallDirs)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # for dependencies under a user's own prefix

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_path(GMP_INCLUDE_DIR gmp.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

file(GLOB_RECURSE library_sources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS host/*.c)
list(FILTER library_sources EXCLUDE REGEX "^host/apps/")
set(kernels_first ${library_sources}) # they take over half of the build, so no core should be left waiting for one
list(FILTER kernels_first INCLUDE REGEX "/kernels_")
list(REMOVE_ITEM library_sources ${kernels_first})
add_library(ndlife STATIC ${kernels_first} ${library_sources})
set_target_properties(ndlife PROPERTIES POSITION_INDEPENDENT_CODE ON) # the shared library is made of the same objects
target_include_directories(ndlife PUBLIC host/include
  PRIVATE host kernels ${ZSTD_INCLUDE_DIR} ${JANSSON_INCLUDE_DIR} ${GMP_INCLUDE_DIR})
target_compile_definitions(ndlife PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(ndlife
  PRIVATE OpenCL::OpenCL Threads::Threads ZLIB::ZLIB ${ZSTD_LIBRARY} ${JANSSON_LIBRARY} ${GMP_LIBRARY} m)
include(cmake/kernels.cmake)
include(cmake/pictures.cmake)
# Its 32-byte vectors pass only between inlined functions, so their calling convention does not matter.
set_source_files_properties(host/engines/fold/counts.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64") # chosen among at run time
  set_source_files_properties(host/engines/tile/cpu/kernels_avx2.c host/engines/brick/cpu/kernels_avx2.c
    host/engines/hashlife/window_avx2.c host/analysis/search/cpu/kernels_avx2.c
    PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(host/engines/tile/cpu/kernels_avx512.c host/engines/brick/cpu/kernels_avx512.c
    host/engines/hashlife/window_avx512.c host/analysis/search/cpu/kernels_avx512.c
    PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512dq")
  if(NDLIFE_SANITIZE) # the three copies of a kernel share their source, so one is checked
    file(GLOB_RECURSE unchecked host/engines/*/kernels_baseline.c host/engines/*/kernels_avx512.c)
    set_property(SOURCE ${unchecked} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
  endif()
endif()

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS host/apps/cli/*.c host/apps/bench/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(ndlife-commands STATIC ${cli_sources})
target_include_directories(ndlife-commands PUBLIC host)
target_link_libraries(ndlife-commands PUBLIC ndlife m)
include(cmake/viewer.cmake)
add_executable(ndlife-cli host/apps/cli/main.c)
set_target_properties(ndlife-cli PROPERTIES OUTPUT_NAME ndlife)
target_link_libraries(ndlife-cli PRIVATE ndlife-commands)

add_custom_target(ndlife-installable) # all that `cmake --install` needs, without the tests
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
include(cmake/program.cmake)
if(NDLIFE_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD) # a wheel holds only the above
  include(cmake/shared_library.cmake)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME mpi)
  add_subdirectory(host/apps/mpi)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
  include(cmake/debian.cmake)
endif()

if(NDLIFE_TESTS)
  set(NDLIFE_TEST_PYTHON python3 CACHE STRING "A Python that has pytest, SciPy and build")
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/install)
  add_subdirectory(tests/python)
  add_subdirectory(tests/text)
endif()
if(NDLIFE_BENCH)
  enable_language(CXX)
endif()
add_subdirectory(bench EXCLUDE_FROM_ALL)
