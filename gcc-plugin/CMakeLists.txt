file(GLOB sources CONFIGURE_DEPENDS *.cpp)
profctl_module_include_dir(gcc-plugin include_dir)

function(profctl_add_gcc_objects target id)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${target} PRIVATE "${include_dir}")
  target_include_directories(${target} SYSTEM PRIVATE "${${id}_INCLUDES}")
  target_link_libraries(${target} PRIVATE profctl_witness profctl_select profctl_format)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE -fno-rtti -fno-exceptions -fno-lto $<$<CONFIG:Release>:-O1>)
  target_compile_definitions(${target} PRIVATE PROFCTL_TRIPLE="${${id}_TRIPLE}")
endfunction()

foreach(id IN LISTS PROFCTL_GCC_TOOLCHAINS)
  # Never built: it gives linters and editors a command for each file.
  if(NOT TARGET gcc-plugin-files)
    profctl_add_gcc_objects(gcc-plugin-files ${id})
  endif()
  profctl_add_gcc_objects(objects-${id} ${id})
  # Most of the time goes into GCC's headers.
  set_target_properties(objects-${id} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

  # With weak references to GCC, any GCC can load the plugin and be told that it is the wrong one.
  # So can lto1 and f951, which lack the C front end.
  set(weakened "${CMAKE_CURRENT_BINARY_DIR}/${id}.o")
  add_custom_command(OUTPUT "${weakened}"
    COMMAND "${CMAKE_CXX_COMPILER}" -r -nostdlib -o "${weakened}" $<TARGET_OBJECTS:objects-${id}>
    COMMAND "${CMAKE_OBJCOPY}" --weaken "${weakened}"
    DEPENDS objects-${id} $<TARGET_OBJECTS:objects-${id}>
    COMMAND_EXPAND_LISTS VERBATIM)
  profctl_add_plugin(${id} "${weakened}")
  # A weak reference pulls nothing out of an archive, and makes no library needed.
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_options(plugin-${id} PRIVATE
    LINKER:--no-as-needed,--gc-sections "LINKER:--version-script=${exports}"
    "LINKER:--whole-archive,$<TARGET_FILE:profctl_witness>,$<TARGET_FILE:profctl_select>,$<TARGET_FILE:profctl_format>,--no-whole-archive")
  set_target_properties(plugin-${id} PROPERTIES LINKER_LANGUAGE CXX LINK_DEPENDS "${exports}")
endforeach()
