# pytest on the viewer: its server with the standard library, and its page in headless Chromium.
set(pytest ${NDLIFE_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider)
set(server_tests ${CMAKE_CURRENT_SOURCE_DIR}/test_server.py)
add_test(NAME viewer-server COMMAND ${pytest} ${server_tests})
add_test(NAME viewer-browser COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR} --ignore ${server_tests})
set_tests_properties(viewer-server viewer-browser PROPERTIES ENVIRONMENT "NDLIFE_PROGRAM=$<TARGET_FILE:ndlife-cli>")
set_tests_properties(viewer-browser PROPERTIES LABELS slow COST 100) # start early
