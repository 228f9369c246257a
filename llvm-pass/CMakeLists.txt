file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
profctl_module_include_dir(llvm-pass include_dir)

foreach(id IN LISTS PROFCTL_CLANG_TOOLCHAINS)
  # LLVM's symbols come from the clang that loads the pass.
  profctl_add_plugin(${id} ${sources})
  target_include_directories(plugin-${id} PRIVATE "${include_dir}")
  target_include_directories(plugin-${id} SYSTEM PRIVATE "${${id}_INCLUDES}")
  target_link_libraries(plugin-${id} PRIVATE ${CMAKE_DL_LIBS})
  # Lazy binding lets another LLVM load the pass far enough to be told that it is the wrong one.
  target_link_options(plugin-${id} PRIVATE LINKER:-z,lazy)
  set_target_properties(plugin-${id} PROPERTIES C_VISIBILITY_PRESET hidden CXX_STANDARD 17)
endforeach()
