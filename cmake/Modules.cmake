# Sets OUT to a directory that holds only a link to the top-level folder MODULE. A target can then
# write #include "MODULE/x.h" for the modules it was given, and for no others.
function(profctl_module_include_dir module out)
  set(dir "${PROJECT_BINARY_DIR}/modules/${module}")
  file(MAKE_DIRECTORY "${dir}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${module}" "${dir}/${module}" SYMBOLIC)
  set(${out} "${dir}" PARENT_SCOPE)
endfunction()

# Makes the static library profctl_MODULE from the C files of the current folder.
function(profctl_add_module module)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(profctl_${module} STATIC ${sources})
  profctl_module_include_dir(${module} include_dir)
  target_include_directories(profctl_${module} PUBLIC "${include_dir}")
  set_target_properties(profctl_${module} PROPERTIES C_VISIBILITY_PRESET hidden)
endfunction()

# Makes the target plugin-ID, which builds profctl.so for the toolchain ID.
function(profctl_add_plugin id)
  add_library(plugin-${id} MODULE ${ARGN})
  target_link_libraries(plugin-${id} PRIVATE profctl_witness profctl_select profctl_format)
  # A hyphen in the file name would break GCC's parsing of -fplugin-arg-NAME-KEY.
  set_target_properties(plugin-${id} PROPERTIES
    PREFIX "" OUTPUT_NAME profctl LIBRARY_OUTPUT_DIRECTORY "${PROFCTL_LIB_DIR}/${id}")
endfunction()
