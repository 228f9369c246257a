cmake_minimum_required(VERSION 3.21)
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

project(profctl VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Coverage and PGO for only the code you care about")

set(PROFCTL_COMPILERS "" CACHE STRING
    "Compilers to build a plugin for (NAME, or NAME@TRIPLE for clang); empty means all found")
option(PROFCTL_BUILD_COMMAND "Build the profctl command, not only plugins and runtimes" ON)
option(PROFCTL_BUILD_TESTS "Build the tests" OFF)
option(PROFCTL_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(PROFCTL_WARNINGS -Wall -Wextra)
if(PROFCTL_WERROR)
  list(APPEND PROFCTL_WARNINGS -Werror)
endif()
add_compile_options(${PROFCTL_WARNINGS})
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> _FILE_OFFSET_BITS=64)

# The build tree has the layout of an installation, so the command works from either.
set(PROFCTL_LIB_DIR "${PROJECT_BINARY_DIR}/lib/profctl")

include(cmake/Modules.cmake)
include(cmake/Toolchains.cmake)
profctl_find_toolchains()

add_subdirectory(format)
add_subdirectory(select)
add_subdirectory(witness)
add_subdirectory(gcc-plugin)
add_subdirectory(llvm-pass)
add_subdirectory(runtime)
if(PROFCTL_BUILD_COMMAND)
  add_subdirectory(intercept)
  add_subdirectory(cli)
  add_subdirectory(packaging)
endif()
if(PROFCTL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

install(DIRECTORY "${PROFCTL_LIB_DIR}" DESTINATION lib USE_SOURCE_PERMISSIONS)
