# Each toolchain compiles its own runtime, so these are custom commands, not targets of the
# project's compiler. Every source is an archive member, and a program links only those it uses.
profctl_module_include_dir(runtime runtime_includes)
profctl_module_include_dir(format format_includes)
set(flags -std=gnu11 -Os -fPIC -fno-plt -ffreestanding -fvisibility=hidden -fno-stack-protector
          -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-strict-aliasing
          -U_FORTIFY_SOURCE -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 ${PROFCTL_WARNINGS}
          "-I${runtime_includes}" "-I${format_includes}")

# Sets `objects` to those of the sources that follow, compiled with the caller's `tuning`.
function(profctl_compile_runtime id suffix)
  set(objects "")
  foreach(source IN LISTS ARGN)
    string(REGEX REPLACE "\\.c$" "${suffix}" name "${source}")
    string(REPLACE "/" "_" name "${name}")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${id}/profctl_${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS ${source} DEPFILE "${object}.d" VERBATIM
      COMMAND ${${id}_CC} ${flags} ${tuning} -MD -MF "${object}.d"
              -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}"
      COMMENT "Building runtime/${source} for ${id}")
    list(APPEND objects "${object}")
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

# Archives the objects that follow, and adds the archive to the caller's `archives`.
function(profctl_archive_runtime id name)
  set(archive "${PROFCTL_LIB_DIR}/${id}/${name}")
  set(archives ${archives} "${archive}" PARENT_SCOPE)
  add_custom_command(OUTPUT "${archive}" DEPENDS ${ARGN} VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${archive}"
    COMMAND "${CMAKE_AR}" crsD "${archive}" ${ARGN}
    COMMENT "Archiving ${name} for ${id}")
endfunction()

foreach(id IN LISTS PROFCTL_TOOLCHAINS)
  # The command compiles firmware/ itself, since that depends on the options for the processor.
  if(${id}_TRIPLE MATCHES "-(none|elf|eabi)" AND NOT ${id}_TRIPLE MATCHES "linux|bsd")
    continue()
  endif()
  set(tuning "")
  set(archives "")
  if(${id}_FAMILY STREQUAL gcc)
    set(family gcov)
    set(archive libgcov.a)
  else()
    set(family llvm)
    set(archive libprofctl_rt.a)
  endif()
  if(${id}_MAJOR GREATER 11)
    list(APPEND tuning -Oz)
  endif()
  # One object without these marks would turn branch protection off for the whole program.
  if(${id}_TRIPLE MATCHES "^x86_64")
    list(APPEND tuning -fcf-protection -mgeneral-regs-only)
  elseif(${id}_TRIPLE MATCHES "^aarch64")
    list(APPEND tuning -mbranch-protection=standard -mno-outline-atomics)
  endif()

  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
       *.c ${family}/*.c pgo/${family}_*.c pgo/common_*.c)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${id}" "${PROFCTL_LIB_DIR}/${id}")
  profctl_compile_runtime(${id} "" ${sources})
  set(members ${objects})
  profctl_archive_runtime(${id} ${archive} ${members})

  profctl_compile_runtime(${id} "" idle/hook.c idle/run.c)
  set(wrappers ${members})
  list(FILTER wrappers INCLUDE REGEX "profctl_gcov_exec\\.o$")
  profctl_archive_runtime(${id} libprofctl_idle.a ${objects} ${wrappers})

  list(APPEND tuning -DFOR_STATIC_LINKS)
  profctl_compile_runtime(${id} _static libc.c)
  list(FILTER members EXCLUDE REGEX "profctl_libc\\.o$")
  profctl_archive_runtime(${id} libprofctl_static.a ${members} ${objects})

  configure_file(include/profctl.h "${PROFCTL_LIB_DIR}/${id}/include/profctl.h" COPYONLY)
  add_custom_target(runtime-${id} ALL DEPENDS ${archives})
endforeach()
install(FILES include/profctl.h DESTINATION include)
configure_file(firmware/profctl.ld "${PROJECT_BINARY_DIR}/share/profctl/profctl.ld" COPYONLY)
install(FILES firmware/profctl.ld DESTINATION share/profctl)
