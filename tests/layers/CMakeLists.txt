add_test(NAME layers COMMAND ${NDLIFE_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py ${PROJECT_SOURCE_DIR})
add_test(NAME layers-can-fail COMMAND ${NDLIFE_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_check_layers.py)
