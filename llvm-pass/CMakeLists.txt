file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
profctl_module_include_dir(llvm-pass include_dir)

foreach(id IN LISTS PROFCTL_CLANG_TOOLCHAINS)
  # The targets of one clang share its pass.
  string(MD5 headers "${${id}_INCLUDES}")
  set(objects pass-${${id}_MAJOR}-${headers})
  if(NOT TARGET ${objects})
    add_library(${objects} OBJECT EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${objects} PRIVATE "${include_dir}")
    target_include_directories(${objects} SYSTEM PRIVATE "${${id}_INCLUDES}")
    target_link_libraries(${objects} PRIVATE profctl_witness profctl_select profctl_format)
    # Most of the time for C++ goes into LLVM's headers.
    target_compile_options(${objects} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions;$<$<CONFIG:Release>:-O1>>")
    set_target_properties(${objects} PROPERTIES
      POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CXX_STANDARD 17)
  endif()
  # LLVM's symbols come from the clang that loads the pass.
  profctl_add_plugin(${id} $<TARGET_OBJECTS:${objects}>)
  target_link_libraries(plugin-${id} PRIVATE ${CMAKE_DL_LIBS})
  # Lazy binding lets another LLVM load the pass far enough to be told that it is the wrong one.
  target_link_options(plugin-${id} PRIVATE LINKER:-z,lazy)
  set_target_properties(plugin-${id} PROPERTIES LINKER_LANGUAGE CXX)
endforeach()
