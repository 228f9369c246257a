cmake_minimum_required(VERSION 3.21)
project(clamp C)
enable_testing()

add_library(clamp clamp.c)
add_executable(clamp_test clamp_test.c)
target_link_libraries(clamp_test PRIVATE clamp)
add_test(NAME clamp COMMAND clamp_test)

set(PROFCTL_URL "" CACHE STRING "A git URL to fetch profctl from; empty uses an installed one")
if(PROFCTL_URL)
  include(FetchContent)
  FetchContent_Declare(profctl GIT_REPOSITORY "${PROFCTL_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(profctl)
else()
  find_package(profctl REQUIRED)
endif()

profctl_instrument(clamp LIST coverage.list)

add_custom_target(coverage
  COMMAND profctl::profctl run -- "${CMAKE_CTEST_COMMAND}" --test-dir "${PROJECT_BINARY_DIR}"
  COMMAND profctl::profctl report
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
add_dependencies(coverage clamp_test)
