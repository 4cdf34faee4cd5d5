add_executable(mlgoc
  advice.c diagnostics.c guard.c llvm_pipeline.c main.c options.c output.c reader.c scanner.c
  source.c)
add_executable(mlgoc::mlgoc ALIAS mlgoc)
target_compile_definitions(mlgoc PRIVATE _GNU_SOURCE)
target_include_directories(mlgoc PRIVATE
  "${PROJECT_SOURCE_DIR}/passes" "${PROJECT_BINARY_DIR}/include")
target_include_directories(mlgoc SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_link_libraries(mlgoc PRIVATE mlgo_passes mlgo_warnings)
install(TARGETS mlgoc EXPORT mlgocTargets)
