# Finds and checks the programs that lower a model. `context` starts each error message.

# MLGOC_EXECUTABLE comes first: when cross-compiling, it is the one that runs on this machine.
function(_mlgo_default_compiler result context)
  if(NOT MLGOC_EXECUTABLE AND TARGET mlgoc::mlgoc)
    set(${result} "$<TARGET_FILE:mlgoc::mlgoc>" PARENT_SCOPE)
    return()
  endif()
  find_program(MLGOC_EXECUTABLE mlgoc NO_CMAKE_FIND_ROOT_PATH DOC "An mlgoc for this machine")
  if(NOT EXISTS "${MLGOC_EXECUTABLE}")
    message(FATAL_ERROR "${context}: cannot find mlgoc. Call find_package(mlgoc) first, or set "
      "MLGOC_EXECUTABLE to its absolute path (it is '${MLGOC_EXECUTABLE}').")
  endif()
  set(${result} "${MLGOC_EXECUTABLE}" PARENT_SCOPE)
endfunction()

# Sets `path_var` to the tool's absolute path, and `version_var` to "mlgoc" or "LLVM <major>".
# As in LLVM's module, a relative path starts at the build directory. A bare name may be on PATH.
function(_mlgo_probe_tool path_var version_var tool context)
  cmake_path(ABSOLUTE_PATH tool BASE_DIRECTORY "${CMAKE_BINARY_DIR}" OUTPUT_VARIABLE path)
  if(NOT EXISTS "${path}" AND NOT tool MATCHES "/")
    get_filename_component(path "${tool}" PROGRAM)
  endif()
  execute_process(COMMAND "${path}" --version
    RESULT_VARIABLE status OUTPUT_VARIABLE banner ERROR_QUIET)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${context}: cannot run '${tool} --version' (${status}). "
      "Correct the path, or pass \"\" to use mlgoc.")
  elseif(banner MATCHES "^mlgoc ")
    set(version mlgoc)
  elseif(banner MATCHES "LLVM version ([0-9]+)")
    set(version "LLVM ${CMAKE_MATCH_1}")
  else()
    set(version "an unknown version")
  endif()
  set(${path_var} "${path}" PARENT_SCOPE)
  set(${version_var} "${version}" PARENT_SCOPE)
endfunction()

# `mlir_opt` is empty, an mlgoc, or a stock mlir-opt that can load our plugin.
function(_mlgo_identify_compiler path_var is_stock_var mlir_opt context)
  set(version mlgoc)
  if(mlir_opt MATCHES "^(|mlgoc|mlgoc::mlgoc|\\$<TARGET_FILE:(mlgoc::)?mlgoc>)$")
    _mlgo_default_compiler(path "${context}")
  else()
    _mlgo_probe_tool(path version "${mlir_opt}" "${context}")
  endif()
  if(NOT version MATCHES "^(mlgoc|LLVM 22)$")
    message(FATAL_ERROR "${context}: '${path}' is from ${version}, and the passes load only into "
      "mlir-opt of LLVM 22. Pass that one, or \"\" to use mlgoc.")
  endif()
  string(COMPARE NOTEQUAL "${version}" mlgoc is_stock)
  set(${path_var} "${path}" PARENT_SCOPE)
  set(${is_stock_var} ${is_stock} PARENT_SCOPE)
endfunction()

function(_mlgo_find_translator result mlir_translate mlir_opt context)
  if(mlir_translate STREQUAL "")
    file(REAL_PATH "${mlir_opt}" mlir_translate)
    cmake_path(REPLACE_FILENAME mlir_translate mlir-translate)
  endif()
  _mlgo_probe_tool(path version "${mlir_translate}" "${context}")
  if(NOT version STREQUAL "LLVM 22")
    message(FATAL_ERROR "${context}: '${path}' is from ${version}. Pass mlir-translate of "
      "LLVM 22, or \"\" for the one beside mlir-opt.")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

function(_mlgo_find_plugin result context)
  if(TARGET mlgoc::MLGOPasses)
    set(${result} "$<TARGET_FILE:mlgoc::MLGOPasses>" PARENT_SCOPE)
    return()
  endif()
  _mlgo_default_compiler(mlgoc "${context}")
  file(REAL_PATH "${mlgoc}" plugin)
  cmake_path(REPLACE_FILENAME plugin ../lib/MLGOPasses.so)
  if(NOT EXISTS "${plugin}")
    message(FATAL_ERROR "${context}: mlir-opt needs MLGOPasses.so, and '${plugin}' does not "
      "exist. Install the package mlgoc-plugins, or pass \"\" to use mlgoc.")
  endif()
  set(${result} "${plugin}" PARENT_SCOPE)
endfunction()
