# What an installation holds beside the command and the plugins, and the packages made of it.
# Nothing installed names the prefix, so an installation can be moved.

set(share "${PROJECT_BINARY_DIR}/share")
add_custom_command(OUTPUT "${share}/man/man1/profctl.1"
  COMMAND "${CMAKE_COMMAND}" "-DPROFCTL=$<TARGET_FILE:profctl>" "-DSHARE=${share}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/WriteManuals.cmake"
  DEPENDS profctl cmake/WriteManuals.cmake VERBATIM)
add_custom_target(manuals ALL DEPENDS "${share}/man/man1/profctl.1")
install(DIRECTORY "${share}/man" "${share}/bash-completion" "${share}/zsh" DESTINATION share)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/profctl USE_SOURCE_PERMISSIONS)
install(FILES ../README.md DESTINATION share/doc/profctl)
install(FILES ../LICENSE DESTINATION share/doc/profctl RENAME copyright)

# What the command needs to build a plugin for a compiler that has none.
set(folders cmake format select witness gcc-plugin llvm-pass runtime)
file(MAKE_DIRECTORY "${share}/profctl/source")
foreach(name CMakeLists.txt ${folders})
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${name}" "${share}/profctl/source/${name}" SYMBOLIC)
endforeach()
list(TRANSFORM folders PREPEND ../)
install(FILES ../CMakeLists.txt DESTINATION share/profctl/source)
install(DIRECTORY ${folders} DESTINATION share/profctl/source)

install(DIRECTORY ../runtime/include/ DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(profctlConfigVersion.cmake COMPATIBILITY AnyNewerVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/profctlConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/profctlConfigVersion.cmake"
        DESTINATION lib/cmake/profctl)
configure_file(profctl.pc.in profctl.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/profctl.pc" DESTINATION lib/pkgconfig)

install(FILES rpm/macros.profctl DESTINATION lib/rpm/macros.d)

include(cmake/Packages.cmake)
