# Slow tests of what ndlife meets elsewhere: GPU compilers, a bare node, and other programs.

# Compiles one variant of a program for each GPU. The rest of the arguments are those of compile_for_gpu.sh.
function(add_variant name)
  foreach(gpu sm_90 amdgcn)
    add_test(NAME ${gpu}-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile_for_gpu.sh ${gpu} ${ARGN})
    set_tests_properties(${gpu}-${name} PROPERTIES LABELS slow SKIP_RETURN_CODE 77)
  endforeach()
endfunction()

set(kernels ${PROJECT_SOURCE_DIR}/kernels)

set(moore_2 MOORE_2D)
set(moore_3 MOORE_3D)
set(moore_4 MOORE_ND)
set(moore_5 MOORE_ND)

# A variant that build_step can ask for: with the rule as data, and with a circuit folded for `rule_words`.
function(add_tile_step dims planes rule_words)
  set(step ${kernels}/tile/tile_step.cl STEP_GROUP STEP_DIMS=${dims} STEP_PLANES=${planes} STEP_STENCIL=${moore_${dims}}
           STEP_CIRCUIT=TOTAL_CIRCUIT COUNTDOWN_PLANES=0 HAS_EDGES=0)
  add_variant(step-${dims}d-${planes}-planes ${step})
  add_variant(step-${dims}d-${planes}-planes-own-rule ${step} RULE_WORDS=${rule_words})
  set(name step-${dims}d-${planes}-planes)
  set_tests_properties(sm_90-${name} amdgcn-${name} sm_90-${name}-own-rule amdgcn-${name}-own-rule
    PROPERTIES LABELS exhaustive)
endfunction()

add_tile_step(2 4 0x1c8,0x3b0)        # B3678/S34678
add_tile_step(3 3 0x20,0x60)          # B5/S45
add_tile_step(3 4 0x8,0xe0)           # B3/S456
add_tile_step(3 5 0xe6000,0xfffc000)  # B13-14,17-19/S13-26
add_tile_step(4 3 3,15,17,22)         # B3/S23
add_tile_step(4 7 4,49,53,58,162)     # B12/S13-38
add_tile_step(5 3 3,15,17,22)         # these serve 5D and up
add_tile_step(5 6 4,49,53,58,162)

set_tests_properties(sm_90-step-3d-3-planes-own-rule sm_90-step-5d-6-planes PROPERTIES LABELS slow)

# The longest rule that gets its own circuit, with counts that need every plane.
set(longest_rule 31)
foreach(toggle RANGE 1 31)
  math(EXPR word "${toggle} * 4001 * 4 + ${toggle} % 3 + 1")
  string(APPEND longest_rule ,${word})
endforeach()
add_tile_step(5 MAX_PLANES ${longest_rule})

function(add_other_step name label dims planes stencil circuit countdown_planes has_edges)
  set(group STEP_GROUP)
  if(dims EQUAL 2 AND countdown_planes GREATER 2)
    set(group MANY_STATES_GROUP)
  endif()
  add_variant(step-${name} ${kernels}/tile/tile_step.cl ${group} STEP_DIMS=${dims} STEP_PLANES=${planes}
              STEP_STENCIL=${stencil} STEP_CIRCUIT=${circuit}_CIRCUIT COUNTDOWN_PLANES=${countdown_planes}
              HAS_EDGES=${has_edges} ${ARGN})
  set_tests_properties(sm_90-step-${name} amdgcn-step-${name} PROPERTIES LABELS ${label})
endfunction()

add_other_step(2d-life slow 2 4 MOORE_2D LIFE 0 0)
add_other_step(3d-life slow 3 3 MOORE_3D LIFE 0 0)
add_other_step(2d-life-grid exhaustive 2 4 MOORE_2D LIFE 0 1)
add_other_step(2d-states-grid exhaustive 2 4 MOORE_2D TOTAL 2 1)
add_other_step(2d-von-neumann exhaustive 2 3 VON_NEUMANN_2D TOTAL 0 0)
add_other_step(2d-hexagonal exhaustive 2 3 HEXAGONAL_2D TOTAL 3 0)
add_other_step(3d-states-grid slow 3 5 MOORE_3D TOTAL 8 1)
add_other_step(3d-von-neumann exhaustive 3 3 VON_NEUMANN_3D TOTAL 0 0)
add_other_step(3d-corners exhaustive 3 4 CORNERS_3D TOTAL 2 0)
add_other_step(3d-edges exhaustive 3 4 EDGES_3D TOTAL 0 1)
add_other_step(3d-hexahedral exhaustive 3 4 HEXAHEDRAL_3D TOTAL 8 1)
add_other_step(4d-states-grid slow 4 3 MOORE_ND TOTAL 2 1)
add_other_step(4d-most-planes-states-grid exhaustive 4 7 MOORE_ND TOTAL 8 1)
add_other_step(5d-most-planes-states-grid exhaustive 5 MAX_PLANES MOORE_ND TOTAL 8 1)

# As long a circuit as a random table has. It keeps 24 results at a time.
set(gates "")
foreach(gate RANGE 0 95)
  set(if_clear 0)
  if(gate GREATER 23)
    math(EXPR if_clear "15 + ${gate} % 24")
  endif()
  math(EXPR word "15 + ${gate} % 24 | (2 + ${gate} % 13) << 8 | (14 + ${gate} % 24) << 16 | ${if_clear} << 24")
  string(APPEND gates "APPLY_GATE(${word})")
endforeach()
add_other_step(2d-table slow 2 4 MOORE_2D TABLE 8 1 RULE_RESULT=38 RULE_GATES=${gates})

add_variant(directory ${kernels}/tile/tile_directory.cl DIRECTORY_GROUP)
add_variant(edit ${kernels}/tile/tile_edit.cl DIRECTORY_GROUP)

foreach(bytes 4 8 16 24 32 40 48 56 64 72 80 88 96)
  add_variant(sort-${bytes}-byte-keys ${kernels}/cl_sort/cl_sort.cl GROUP_SIZE KEY_BYTES=${bytes})
  if(NOT bytes MATCHES "^(4|8)$")
    set_tests_properties(sm_90-sort-${bytes}-byte-keys amdgcn-sort-${bytes}-byte-keys PROPERTIES LABELS exhaustive)
  endif()
endforeach()
# Three groups on a multiprocessor, which allows 80 registers.
set_tests_properties(sm_90-sort-4-byte-keys sm_90-sort-8-byte-keys PROPERTIES ENVIRONMENT LEAST_OCCUPANCY=37)
foreach(words 1 2 0)
  add_variant(brick-step-${words}-word-keys ${kernels}/brick/brick_step.cl BRICK_GROUP STEP_KEY_WORDS=${words} STEP_PLANES=0)
endforeach()
add_variant(brick-store ${kernels}/brick/brick_store.cl BRICK_GROUP)
set_tests_properties(sm_90-brick-step-1-word-keys sm_90-brick-step-2-word-keys sm_90-brick-store
  PROPERTIES ENVIRONMENT LEAST_OCCUPANCY=50)
add_variant(key-query ${kernels}/key_query/key_query.cl QUERY_GROUP)
# TABLE_2D is left out: it reads its circuit as data, and so keeps the signals in a stack frame.
foreach(kind LIFE_2D TOTAL_2D FEW_BY_AXES MANY_BY_AXES BY_NEIGHBOURS)
  add_variant(search-${kind} ${kernels}/search/search.cl SEARCH_GROUP ARENA_KIND=${kind})
  if(NOT kind STREQUAL MANY_BY_AXES)
    set_tests_properties(sm_90-search-${kind} amdgcn-search-${kind} PROPERTIES LABELS exhaustive)
  endif()
endforeach()

# The check must refuse both of these kernels, each for its own reason.
add_variant(faulty ${CMAKE_CURRENT_SOURCE_DIR}/faulty.cl GROUP_SIZE)
set_tests_properties(sm_90-faulty amdgcn-faulty PROPERTIES
  PASS_REGULAR_EXPRESSION "indexing[^\n]*HAS A STACK FRAME\nspilling[^\n]*SPILLS\n2 of 2 kernels failed")

# NVIDIA's front end is reported to be about as old as Clang 8.
add_test(NAME strict-clang-15 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/strict.sh clang-15)
add_test(NAME strict-clang-8 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/strict.sh ${PROJECT_SOURCE_DIR}/build-tools/clang-8/bin/clang)
set_tests_properties(strict-clang-15 strict-clang-8 PROPERTIES LABELS slow SKIP_RETURN_CODE 77)

add_executable(loop_limit loop_limit.c)
target_link_libraries(loop_limit PRIVATE test_support)
add_test(NAME loop-limit-rusticl COMMAND loop_limit)
set_tests_properties(loop-limit-rusticl PROPERTIES LABELS exhaustive SKIP_RETURN_CODE 77)

add_library(mock_driver MODULE mock_driver.c)
add_test(NAME bundle COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle.sh $<TARGET_FILE:ndlife-cli> $<TARGET_FILE:mock_driver>)
add_test(NAME golly COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golly.sh $<TARGET_FILE:ndlife-cli> --every 7)
add_test(NAME golly-whole COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golly.sh $<TARGET_FILE:ndlife-cli>)
set_tests_properties(golly-whole PROPERTIES LABELS exhaustive SKIP_RETURN_CODE 77)
set_tests_properties(bundle golly PROPERTIES LABELS slow SKIP_RETURN_CODE 77)
