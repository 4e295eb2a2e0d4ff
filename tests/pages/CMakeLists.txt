# The examples in the docs, run by run_page.py.
function(add_page_test name page label)
  add_test(NAME page-${name}
    COMMAND ${NDLIFE_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/run_page.py ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/${page})
  set_tests_properties(page-${name} PROPERTIES LABELS "${label}")
endfunction()

if(NDLIFE_PYTHON)
  add_page_test(readme README.md "")
  add_page_test(tutorial docs/tutorial.md slow)
endif()
