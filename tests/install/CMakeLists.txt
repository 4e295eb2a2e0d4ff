# Slow tests of each way to install ndlife. Only those of the wheel and of ./dev compile the library again.

add_test(NAME install-prefix COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/prefix.sh ${PROJECT_BINARY_DIR})
add_test(NAME install-debian COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/debian.sh ${PROJECT_BINARY_DIR})
add_test(NAME install-wheel COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wheel.sh ${NDLIFE_TEST_PYTHON})
add_test(NAME install-after-dev-run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/after_dev_run.sh)
add_test(NAME install-without-viewer
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/without_viewer.sh ${PROJECT_BINARY_DIR} ${NDLIFE_THREE})
add_test(NAME selftest COMMAND ndlife-cli selftest)
set_tests_properties(install-prefix install-debian install-wheel install-after-dev-run install-without-viewer selftest
  PROPERTIES LABELS slow SKIP_RETURN_CODE 77)
set_tests_properties(install-wheel install-after-dev-run selftest PROPERTIES LABELS exhaustive)
set_tests_properties(install-wheel PROPERTIES COST 200) # start first
set_tests_properties(install-prefix install-debian PROPERTIES RESOURCE_LOCK install_manifest)

add_test(NAME completion COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/completion.sh $<TARGET_FILE:ndlife-cli>)
