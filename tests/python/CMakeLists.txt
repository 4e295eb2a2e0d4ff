# pytest, on the package as it is built here.
if(NDLIFE_PYTHON)
  add_test(NAME python COMMAND ${NDLIFE_TEST_PYTHON} -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES COST 100 # start early, so as not to run alone at the end
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;NDLIFE_PROGRAM=$<TARGET_FILE:ndlife-cli>")
endif()
