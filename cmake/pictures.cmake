# What host/render/ needs.
find_package(PNG REQUIRED)
target_link_libraries(ndlife PRIVATE PNG::PNG)
