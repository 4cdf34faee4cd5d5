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
export(EXPORT mlgocPlugins NAMESPACE mlgoc:: FILE mlgocPlugins.cmake)

set(module_dir [[${CMAKE_CURRENT_LIST_DIR}]])
configure_file(cmake/mlgocConfig.cmake.in CMakeFiles/installed/mlgocConfig.cmake @ONLY)
install(EXPORT mlgocTargets NAMESPACE mlgoc:: DESTINATION "${package_dir}")
install(EXPORT mlgocPlugins NAMESPACE mlgoc:: DESTINATION "${package_dir}" COMPONENT plugins)
install(FILES "${PROJECT_BINARY_DIR}/CMakeFiles/installed/mlgocConfig.cmake"
              "${PROJECT_BINARY_DIR}/mlgocConfigVersion.cmake"
  DESTINATION "${package_dir}")
install(DIRECTORY cmake/ DESTINATION "${package_dir}"
  FILES_MATCHING PATTERN "MLGO*" PATTERN "Models.*.in")

install(DIRECTORY include/mlgo "${PROJECT_BINARY_DIR}/include/mlgo" TYPE INCLUDE
  FILES_MATCHING PATTERN "*.h" PATTERN kernels EXCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE CHANGELOG.md TYPE DOC)
# The notices of what is linked into the compiler, where the system keeps them as Debian does.
foreach(package libc6 libstdc++6 libmlir-22-dev libprotobuf-c-dev libflatbuffers-dev libonnx-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES "${notice}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/notices" RENAME ${package} OPTIONAL)
endforeach()

if(MLGO_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The mlgoc project")
  set(CPACK_PACKAGE_VENDOR "The mlgoc project")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_PACKAGE_DESCRIPTION
    "mlgoc compiles a model into one C header with no dependencies.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/\\.venv" "${PROJECT_SOURCE_DIR}/build[^/]*/")

  # Two packages of each kind. The tarballs unpack into one directory.
  set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
  set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackForGenerator.cmake")
  file(WRITE "${CPACK_PROJECT_CONFIG_FILE}"
    [[string(COMPARE NOTEQUAL "${CPACK_GENERATOR}" DEB CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY)]])
  set(release "${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_PACKAGE_FILE_NAME "mlgoc-${release}")
  set(CPACK_ARCHIVE_COMPILER_FILE_NAME "mlgoc-${release}")
  set(CPACK_ARCHIVE_PLUGINS_FILE_NAME "mlgoc-plugins-${release}")
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_COMPILER_PACKAGE_NAME mlgoc)
  set(CPACK_DEBIAN_COMPILER_PACKAGE_SUGGESTS mlgoc-plugins)
  if(NOT MLGO_STATIC)
    set(CPACK_DEBIAN_COMPILER_PACKAGE_SHLIBDEPS ON)
  endif()
  set(CPACK_DEBIAN_PLUGINS_DESCRIPTION "The policies for stock clang, and the passes for mlir-opt.")
  # These two bring the C and C++ libraries that they were built with.
  set(CPACK_DEBIAN_PLUGINS_PACKAGE_DEPENDS
    "mlgoc (= ${PROJECT_VERSION}), libllvm22 (>= 1:22.1), libmlir-22 (>= 1:22.1)")
  set(CPACK_DEBIAN_PLUGINS_PACKAGE_SUGGESTS "clang-22, mlir-22-tools")
  include(CPack)
endif()
