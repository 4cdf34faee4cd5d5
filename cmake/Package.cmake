# What find_package(mlgoc) finds, installed or in the build tree, and the archives that CPack makes.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/mlgoc")

# The compiler runs on the build machine, so the package also serves targets of another width.
write_basic_package_version_file(mlgocConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

# Our static libraries name it in the build tree, and every target that they name must be exported.
install(TARGETS mlgo_warnings EXPORT mlgocTargets)

set(module_dir "${PROJECT_SOURCE_DIR}/cmake")
configure_file(cmake/mlgocConfig.cmake.in mlgocConfig.cmake @ONLY)
export(EXPORT mlgocTargets NAMESPACE mlgoc:: FILE mlgocTargets.cmake)

set(module_dir [[${CMAKE_CURRENT_LIST_DIR}]])
configure_file(cmake/mlgocConfig.cmake.in CMakeFiles/installed/mlgocConfig.cmake @ONLY)
install(EXPORT mlgocTargets NAMESPACE mlgoc:: DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/CMakeFiles/installed/mlgocConfig.cmake"
              "${PROJECT_BINARY_DIR}/mlgocConfigVersion.cmake"
  DESTINATION "${package_dir}")
install(DIRECTORY cmake/ DESTINATION "${package_dir}"
  FILES_MATCHING PATTERN "MLGO*" PATTERN "Models.*.in")

install(DIRECTORY include/mlgo "${PROJECT_BINARY_DIR}/include/mlgo" TYPE INCLUDE
  FILES_MATCHING PATTERN "*.h" PATTERN kernels EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE CHANGELOG.md TYPE DOC)

if(MLGO_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The mlgoc project")
  set(CPACK_PACKAGE_VENDOR "The mlgoc project")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_PACKAGE_DESCRIPTION
    "mlgoc compiles a TOSA model into one C header with no dependencies.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/\\.venv" "${PROJECT_SOURCE_DIR}/build[^/]*/")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, mlir-22-tools")
  include(CPack)
endif()
