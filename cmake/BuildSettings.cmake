# How mlgoc itself is built: where MLIR is, and the flags that every target shares.

option(MLGO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MLGO_COVERAGE "Build with gcov instrumentation" OFF)
option(MLGO_WERROR "Treat warnings as errors" OFF)
option(MLGO_STATIC "Link the compiler statically" ON)

if(MLGO_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # The enclosing project keeps its own settings, and still gets a compiler that is optimised.
  string(APPEND CMAKE_C_FLAGS " ${CMAKE_C_FLAGS_RELEASE}")
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()

# Plain lib/ under every prefix, so that an installation can move.
if(NOT CMAKE_INSTALL_LIBDIR)
  set(CMAKE_INSTALL_LIBDIR lib)
endif()
include(GNUInstallDirs)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# What needs LLVM at run time is in the other component, `plugins`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME compiler)

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include(cmake/LinkMLIR.cmake)

add_library(mlgo_warnings INTERFACE)
target_compile_options(mlgo_warnings INTERFACE
  -Wall -Wextra -Wshadow $<$<COMPILE_LANGUAGE:C>:-Wpedantic -Wstrict-prototypes>
  $<$<BOOL:${MLGO_WERROR}>:-Werror>)

if(MLGO_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(MLGO_COVERAGE)
  add_compile_options(--coverage)
  add_link_options(--coverage)
endif()

configure_file("${PROJECT_SOURCE_DIR}/include/mlgo/version.h.in" include/mlgo/version.h @ONLY)
