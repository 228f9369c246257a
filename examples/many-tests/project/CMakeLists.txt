cmake_minimum_required(VERSION 3.20)
project(toolbox C)
enable_testing()

add_library(toolbox STATIC src/checksum.c src/duration.c src/hex.c src/path.c src/version.c)

# One program for each case, as in trees where every test is a binary of its own.
function(add_test_programs module)
  foreach(case IN LISTS ARGN)
    add_executable(${module}_${case} tests/${module}_test.c)
    target_compile_definitions(${module}_${case} PRIVATE CASE=${case})
    target_link_libraries(${module}_${case} PRIVATE toolbox)
    add_test(NAME ${module}_${case} COMMAND ${module}_${case})
  endforeach()
endfunction()

add_test_programs(checksum empty one_byte order wraps)
add_test_programs(duration seconds combined unknown_unit no_number)
add_test_programs(hex digit lower upper invalid)
add_test_programs(path nested bare root trailing)
add_test_programs(version same older numeric longer)
