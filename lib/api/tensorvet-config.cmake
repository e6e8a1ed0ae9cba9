# find_package(tensorvet) gives the targets tensorvet::client and tensorvet::checker.
include(${CMAKE_CURRENT_LIST_DIR}/tensorvet-targets.cmake)
