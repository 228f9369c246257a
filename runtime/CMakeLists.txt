# Each toolchain compiles its own runtime, so these are custom commands, not targets of the
# project's compiler. Every source is an archive member, and a program links only those it uses.
profctl_module_include_dir(runtime runtime_includes)
profctl_module_include_dir(format format_includes)
set(flags -std=gnu11 -Os -fPIC -fno-plt -ffreestanding -fvisibility=hidden -fno-stack-protector
          -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-strict-aliasing
          -U_FORTIFY_SOURCE -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 ${PROFCTL_WARNINGS}
          "-I${runtime_includes}" "-I${format_includes}")

# Compiles the sources that follow with the caller's `tuning`.
function(profctl_add_runtime_archive id archive)
  set(objects "")
  foreach(source IN LISTS ARGN)
    string(REGEX REPLACE "\\.c$" "" name "${source}")
    string(REPLACE "/" "_" name "${name}")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${id}/profctl_${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS ${source} DEPFILE "${object}.d" VERBATIM
      COMMAND ${${id}_CC} ${flags} ${tuning} -MD -MF "${object}.d"
              -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}"
      COMMENT "Building runtime/${source} for ${id}")
    list(APPEND objects "${object}")
  endforeach()

  add_custom_command(OUTPUT "${archive}" DEPENDS ${objects} VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${archive}"
    COMMAND "${CMAKE_AR}" crsD "${archive}" ${objects}
    COMMENT "Archiving the runtime for ${id}")
endfunction()

foreach(id IN LISTS PROFCTL_TOOLCHAINS)
  set(tuning "")
  if(${id}_FAMILY STREQUAL gcc)
    set(family gcov)
    set(archive "${PROFCTL_LIB_DIR}/${id}/libgcov.a")
  else()
    set(family llvm)
    set(archive "${PROFCTL_LIB_DIR}/${id}/libprofctl_rt.a")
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
  profctl_add_runtime_archive(${id} "${archive}" ${sources})
  set(idle_archive "${PROFCTL_LIB_DIR}/${id}/libprofctl_idle.a")
  profctl_add_runtime_archive(${id} "${idle_archive}" idle/hook.c)
  configure_file(include/profctl.h "${PROFCTL_LIB_DIR}/${id}/include/profctl.h" COPYONLY)
  add_custom_target(runtime-${id} ALL DEPENDS "${archive}" "${idle_archive}")
endforeach()
install(FILES include/profctl.h DESTINATION include)
