if(APPLE)
  message(STATUS "The readers will not be fuzzed: that needs memfd_create and a GNU linker")
  return()
endif()

add_executable(test_fuzz_replay replay.c readers.c)
target_link_libraries(test_fuzz_replay PRIVATE test_support)
target_link_options(test_fuzz_replay PRIVATE LINKER:--wrap=crc32)
add_test(NAME fuzz-replay COMMAND test_fuzz_replay)

if(NOT NDLIFE_SANITIZE) # the fuzzer brings Clang's own sanitizers
  add_test(NAME fuzz-brief COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/brief.sh $<TARGET_FILE:ndlife>)
  set_tests_properties(fuzz-brief PROPERTIES LABELS slow SKIP_RETURN_CODE 77)
endif()
