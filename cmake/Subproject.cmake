# What FetchContent and add_subdirectory get. profctl_instrument runs the command while the parent
# is being configured, so profctl is built and installed right now, in a build of its own. That also
# keeps the parent's flags out of the plugins and the runtime.
set(build "${CMAKE_CURRENT_BINARY_DIR}/build")
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")

function(profctl_run_step)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=CC --unset=CXX --unset=CFLAGS --unset=CXXFLAGS
            --unset=LDFLAGS --unset=DESTDIR --unset=CMAKE_TOOLCHAIN_FILE "${CMAKE_COMMAND}" ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(status)
    message(FATAL_ERROR "profctl could not be built:\n${output}")
  endif()
endfunction()

if(CMAKE_C_COMPILER_LOADED)
  set(language C)
else()
  set(language CXX)
endif()
set(compiler "${CMAKE_${language}_COMPILER}")
# CMake takes the first word of CC='ccache gcc' for the compiler.
if(CMAKE_${language}_COMPILER_ARG1 MATCHES "^ *([^- ][^ ]*)")
  set(compiler "${CMAKE_MATCH_1}")
endif()
if(CMAKE_${language}_COMPILER_TARGET AND CMAKE_${language}_COMPILER_ID STREQUAL Clang)
  string(APPEND compiler "@${CMAKE_${language}_COMPILER_TARGET}")
endif()

if(NOT EXISTS "${prefix}/bin/profctl")
  message(STATUS "Building profctl for ${compiler}")
endif()
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
profctl_run_step(-S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${build}" -G "${CMAKE_GENERATOR}"
                 -DCMAKE_CONFIGURATION_TYPES=Release "-DPROFCTL_COMPILERS=${compiler}")
profctl_run_step(--build "${build}" --parallel ${cores})
profctl_run_step(--install "${build}" --prefix "${prefix}")
include("${prefix}/lib/cmake/profctl/profctlConfig.cmake")
