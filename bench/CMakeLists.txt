# Nothing here is part of the default build. The C half stands alone, so that the lint needs neither C++ nor Boost.
add_library(sort_race_main OBJECT sort_race.c)
target_include_directories(sort_race_main PRIVATE ../host ../kernels)
target_compile_definitions(sort_race_main PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(sort_race_main PUBLIC ndlife OpenCL::OpenCL)

if(NDLIFE_BENCH)
  add_executable(sort_race boost_sort.cpp)
  target_link_libraries(sort_race PRIVATE sort_race_main)
endif()
