profctl_add_module(intercept)
target_link_libraries(profctl_intercept PUBLIC profctl_format)

file(GLOB sources CONFIGURE_DEPENDS preload/*.c)
add_library(interposer MODULE ${sources})
target_link_libraries(interposer PRIVATE profctl_intercept profctl_format ${CMAKE_DL_LIBS})
# It defines stat and stat64 alike, so the headers must not turn one into the other.
target_compile_options(interposer PRIVATE -U_FILE_OFFSET_BITS -U_TIME_BITS -U_FORTIFY_SOURCE)
# Bound lazily, its calls would be looked up again in each child that a test runner forks.
target_link_options(interposer PRIVATE LINKER:-z,now)
set_target_properties(interposer PROPERTIES
  PREFIX "" C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROFCTL_LIB_DIR}")
