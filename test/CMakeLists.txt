set(MLGO_CORPUS "${PROJECT_SOURCE_DIR}/../shared/corpus" CACHE PATH
  "Outside models and traces; the tests that need them are skipped without it")
set(MLGO_VENVS "${PROJECT_SOURCE_DIR}/.venv" CACHE PATH
  "Where scripts/venv keeps its Python environments")

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_executable(embed-alone kernels/Inputs/embed_alone.c)
target_link_libraries(embed-alone PRIVATE mlgo_passes mlgo_program_mlir mlgo_warnings)

add_custom_target(check
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/lit" -sv --show-unsupported "${CMAKE_CURRENT_BINARY_DIR}"
  USES_TERMINAL VERBATIM)
add_test(NAME lit COMMAND "${LLVM_TOOLS_BINARY_DIR}/lit" -sv "${CMAKE_CURRENT_BINARY_DIR}")
