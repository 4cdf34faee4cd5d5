add_executable(mlgoc
  advice.c convert.c depfile.c diagnostics.c fingerprint.c guard.c header_file.c later_syntax.c llvm_pipeline.c main.c native.c
  output.c programs.c reader.c request.c scanner.c source.c unicode.cpp
  inspect/dot.c inspect/drawings.c inspect/facts.c inspect/html.c inspect/json.c inspect/spelling.c inspect/text.c)
add_executable(mlgoc::mlgoc ALIAS mlgoc)
target_compile_definitions(mlgoc PRIVATE _GNU_SOURCE)
target_include_directories(mlgoc PRIVATE
  "${PROJECT_SOURCE_DIR}/passes" "${PROJECT_BINARY_DIR}/include")
target_include_directories(mlgoc SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_link_libraries(mlgoc PRIVATE mlgo_readers mlgo_system mlgo_passes mlgo_program_mlir mlgo_warnings)
install(TARGETS mlgoc EXPORT mlgocTargets)

# The program runs its own copy of the Python package, at the same relative path in the build tree
# and in an installation.
set(python_dir share/mlgoc/python)
target_compile_definitions(mlgoc PRIVATE "PYTHON_LAUNCHER=\"../${python_dir}/launch.py\"")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/mlgoc")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/python" "${PROJECT_BINARY_DIR}/${python_dir}" SYMBOLIC)
cmake_path(SET destination NORMALIZE "${CMAKE_INSTALL_BINDIR}/../${python_dir}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/python/" DESTINATION "${destination}"
  PATTERN __pycache__ EXCLUDE PATTERN "*.egg-info" EXCLUDE PATTERN build EXCLUDE)
