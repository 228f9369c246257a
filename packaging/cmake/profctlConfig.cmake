# find_package(profctl) gives the imported targets profctl::profctl (the command) and profctl::api
# (the include path of profctl.h), and this function:
#
#   profctl_instrument(<target>... [BASE <rev> | DIFF <file> | LIST <file> | ALL]
#                      [MODE <mode>] [HOOK <hook>] [RUNTIME <runtime>] [DIR <results directory>])
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

if(NOT TARGET profctl::profctl)
  get_filename_component(profctl_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_executable(profctl::profctl IMPORTED GLOBAL)
  set_target_properties(profctl::profctl PROPERTIES
    IMPORTED_LOCATION "${profctl_prefix}/bin/profctl")
  add_library(profctl::api INTERFACE IMPORTED GLOBAL)
  target_include_directories(profctl::api INTERFACE "${profctl_prefix}/include")
  unset(profctl_prefix)
endif()

# Sets OUT to LANGUAGE's compiler and the options that choose its target, as one quoted command.
function(_profctl_compiler out language)
  string(REGEX REPLACE "[ '\"\\]" "\\\\\\0" compiler "${CMAKE_${language}_COMPILER}")
  # CMake splits CC='ccache gcc' after the first word.
  string(APPEND compiler " ${CMAKE_${language}_COMPILER_ARG1}")
  if(CMAKE_${language}_COMPILER_TARGET AND CMAKE_${language}_COMPILER_ID STREQUAL Clang)
    string(APPEND compiler " --target=${CMAKE_${language}_COMPILER_TARGET}")
  endif()
  string(REGEX MATCHALL " (--target=[^ ]+|-target +[^ ]+|-m32|-m64|-mx32)" options
         " ${CMAKE_${language}_FLAGS}")
  string(CONCAT compiler "${compiler}" ${options})
  set(${out} "${compiler}" PARENT_SCOPE)
endfunction()

# Sets OUT to what `profctl flags` prints for LANGUAGE's compiler.
function(_profctl_flags out language)
  get_target_property(profctl profctl::profctl IMPORTED_LOCATION)
  _profctl_compiler(compiler ${language})
  execute_process(COMMAND "${profctl}" flags --cc "${compiler}" ${ARGN}
                  WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" RESULT_VARIABLE status
                  OUTPUT_VARIABLE flags OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(status)
    message(FATAL_ERROR "profctl_instrument: 'profctl flags' failed; its message is above")
  endif()
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# A selection from git follows the work tree, so an edit has to run the configure step again.
function(_profctl_watch_sources)
  execute_process(
    COMMAND git -c core.quotePath=false ls-files -- "*.[cChH]" "*.[ch]pp" "*.[ch]xx" "*.cc" "*.hh"
            "*.inc" "*.inl" "*.[fF]" "*.[fF][09][0-9]"
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE files OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE "\n" ";" files "${files}")
  list(TRANSFORM files PREPEND "${CMAKE_SOURCE_DIR}/")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
endfunction()

function(profctl_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 arg ALL "BASE;DIFF;LIST;MODE;HOOK;RUNTIME;DIR" "")
  if(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "profctl_instrument: ${arg_KEYWORDS_MISSING_VALUES} needs a value")
  elseif(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "profctl_instrument: no target is named")
  endif()

  set(options "")
  foreach(key BASE DIFF LIST MODE HOOK RUNTIME DIR)
    if(NOT DEFINED arg_${key})
      continue()
    elseif(key MATCHES "^(DIFF|LIST|DIR)$")
      get_filename_component(arg_${key} "${arg_${key}}" ABSOLUTE)
    endif()
    string(TOLOWER ${key} name)
    list(APPEND options "--${name}=${arg_${key}}")
  endforeach()
  if(arg_ALL)
    list(APPEND options --all)
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${arg_DIFF} ${arg_LIST})
  if(DEFINED arg_BASE)
    _profctl_watch_sources()
  endif()

  set(compile "")
  set(link "")
  foreach(language C CXX Fortran)
    if(NOT CMAKE_${language}_COMPILER_LOADED)
      continue()
    endif()
    _profctl_flags(flags ${language} ${options} --compile)
    string(REPLACE ">" "$<ANGLE-R>" flags "${flags}")
    list(APPEND compile "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${flags}>")
    # One item that starts with a dash is passed as it is, after the objects.
    _profctl_flags(flags ${language} ${options} --link)
    string(REPLACE ">" "$<ANGLE-R>" flags "${flags}")
    list(APPEND link "$<BUILD_INTERFACE:$<$<LINK_LANGUAGE:${language}>:${flags}>>")
  endforeach()

  foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
    if(NOT TARGET "${target}")
      message(FATAL_ERROR "profctl_instrument: '${target}' is neither a target nor a keyword")
    endif()
    # Properties, since target_link_libraries would clash with the target's own signature of it.
    get_target_property(type ${target} TYPE)
    if(type STREQUAL INTERFACE_LIBRARY)
      target_compile_options(${target} INTERFACE "$<BUILD_INTERFACE:${compile}>")
    else()
      target_compile_options(${target} PRIVATE ${compile})
    endif()
    if(type MATCHES "^(STATIC|OBJECT|INTERFACE)_LIBRARY$")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${link})
    else()
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${link})
    endif()
  endforeach()
endfunction()

cmake_policy(POP)
