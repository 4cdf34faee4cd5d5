# The text that mlgoc copies into headers is built into it.
set(public "${PROJECT_SOURCE_DIR}/include/mlgo")
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE "${public}" "${public}/kernels/*.h")
file(GLOB templates CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" emit/*.in)
set(names model.h ${kernels})
list(TRANSFORM names PREPEND "${public}/" OUTPUT_VARIABLE files)
list(APPEND names ${templates})
list(TRANSFORM templates PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
list(APPEND files ${templates})
add_custom_command(OUTPUT embedded_files.c
  COMMAND "${CMAKE_COMMAND}" -DOUTPUT=embedded_files.c "-DFILES=${files}" "-DNAMES=${names}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS embed.cmake ${files}
  COMMENT "Embedding the kernels" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/passes/read/")
add_library(mlgo_passes STATIC ${sources} glue/glue.cpp embedded_files.c)
target_include_directories(mlgo_passes PUBLIC
  . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include")
target_include_directories(mlgo_passes SYSTEM PUBLIC ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
if(NOT LLVM_ENABLE_RTTI)
  target_compile_options(mlgo_passes PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()

target_link_libraries(mlgo_passes PUBLIC m PRIVATE mlgo_warnings)

add_subdirectory(read)

add_library(MLGOPasses MODULE glue/plugin.cpp)
set_target_properties(MLGOPasses PROPERTIES PREFIX "")
target_link_libraries(MLGOPasses PRIVATE mlgo_passes mlgo_shared_mlir mlgo_warnings)
add_library(mlgoc::MLGOPasses ALIAS MLGOPasses)
install(TARGETS MLGOPasses EXPORT mlgocPlugins
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT plugins)
