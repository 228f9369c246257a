# The targets `package` (a .deb) and `package_source` (a .tar.gz).
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "profctl maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Compiler plugins for GCC and clang, a small runtime and one command. They
instrument only the functions that a change touched, keep the counts however
a process ends, and report the changed lines that no test ran.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS git)
# These build a plugin for a compiler that the package has none for.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, make")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME profctl-${PROJECT_VERSION})
string(REGEX REPLACE "[][.+*?^$()|\\]" "\\\\\\0" source "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][.+*?^$()|\\]" "\\\\\\0" binary "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${source}/(\\.git|\\.profctl|build|build-[^/]*)(/|$)" "^${binary}(/|$)" /__pycache__/)
include(CPack)
