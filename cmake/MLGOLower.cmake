# mlgo_add_model and mlgo_lower_models: build rules from models to C headers. See docs/cmake.md.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)

include("${CMAKE_CURRENT_LIST_DIR}/MLGOEntries.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/MLGOOptimize.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/MLGOTools.cmake")

# Makes the target `name`; linking it provides `name`.h.
function(mlgo_add_model name)
  set(usage "mlgo_add_model(NAME MODEL file [PREFIX identifier] [TARGET processor] "
            "[ENTRY function] [OPTIMIZE speed|size] [ARITHMETIC fused|unfused] "
            "[CONVOLUTION fast|direct] [SHAPES input=1x2x3...] [INPUT_VALUES input=number...] "
            "[OUTPUT_TENSORS name...] [STATE output=input...] [DISABLE rewrite...] "
            "[MAX_ROWS number] [SCRATCH internal|external] [REUSE_INPUT] [SOURCE])")
  set(single TARGET ENTRY OPTIMIZE ARITHMETIC CONVOLUTION MAX_ROWS SCRATCH)
  set(lists SHAPES INPUT_VALUES OUTPUT_TENSORS STATE DISABLE)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REUSE_INPUT;SOURCE" "MODEL;PREFIX;${single}" "${lists}")
  set(context "mlgo_add_model(${name})")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${context}: unexpected '${arg_UNPARSED_ARGUMENTS}'. Write " ${usage})
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "${context}: ${arg_KEYWORDS_MISSING_VALUES} has no value. Write " ${usage})
  elseif(NOT DEFINED arg_MODEL)
    message(FATAL_ERROR "${context}: MODEL is missing. Write " ${usage})
  endif()
  foreach(choice OPTIMIZE=speed|size ARITHMETIC=fused|unfused CONVOLUTION=fast|direct
                 SCRATCH=internal|external)
    string(REGEX MATCH "(.*)=(.*)\\|(.*)" choice "${choice}")
    set(given "${arg_${CMAKE_MATCH_1}}")
    if(NOT given STREQUAL "" AND NOT given STREQUAL CMAKE_MATCH_2 AND NOT given STREQUAL CMAKE_MATCH_3)
      message(FATAL_ERROR "${context}: ${CMAKE_MATCH_1} is '${given}'. "
        "Write ${CMAKE_MATCH_2} or ${CMAKE_MATCH_3}.")
    endif()
  endforeach()
  _mlgo_find_model(model "${arg_MODEL}" "${context}")
  _mlgo_default_compiler(mlgoc "${context}")

  if(NOT DEFINED arg_PREFIX)
    string(MAKE_C_IDENTIFIER "${name}" arg_PREFIX)
  endif()
  # A keyword is mlgoc's option in capitals, and in the plural if that reads better.
  set(options "")
  foreach(keyword IN LISTS single lists)
    string(REGEX REPLACE "(SHAPE|VALUE|TENSOR)S$" "\\1" option ${keyword})
    string(REPLACE _ - option ${option})
    string(TOLOWER ${option} option)
    list(TRANSFORM arg_${keyword} PREPEND "--${option}=")
    list(APPEND options ${arg_${keyword}})
  endforeach()
  if(arg_REUSE_INPUT)
    list(APPEND options --reuse-input)
  endif()

  set(directory "${CMAKE_CURRENT_BINARY_DIR}/mlgo_models/${name}")
  set(level -O2)
  if("--optimize=size" IN_LIST options)
    set(level -Os)
  endif()
  if(arg_SOURCE)
    _mlgo_compile("${mlgoc}" "${model}" "${directory}/${name}.c" "${arg_PREFIX}" ${options})
    _mlgo_add_library(${name} "${directory}" ${level})
    return()
  endif()
  _mlgo_compile("${mlgoc}" "${model}" "${directory}/${name}.h" "${arg_PREFIX}" ${options})
  add_library(${name} INTERFACE "${directory}/${name}.h")
  target_include_directories(${name} INTERFACE "$<BUILD_INTERFACE:${directory}>")
  _mlgo_add_stubs(${name} "${arg_PREFIX}" "${directory}" ${level})
endfunction()

function(_mlgo_add_library name directory level)
  set(source "${directory}/${name}.c")
  if(NOT CMAKE_C_COMPILER_LOADED)
    set(source "${directory}/${name}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"${name}.c\"\n")
  endif()
  add_library(${name} STATIC "${source}" "${directory}/${name}.h")
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${directory}>")
  get_property(may_be_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
  if(may_be_shared AND NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  _mlgo_is_unoptimized(is_unoptimized)
  set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS $<${is_unoptimized}:${level}>)
endfunction()

# Lowers the `flag,path,type` entries of one type to headers, a .def file and an umbrella header.
# The signature and every name that it makes are those of LLVM's function, whose later revision has
# `test_inc_model` and `test_mlir_model` before `out_var`.
function(mlgo_lower_models models mlir_opt mlir_translate target_type include_subdir
         generated_file_basename out_var)
  if(ARGC EQUAL 9)
    set(out_var "${ARGV8}")
    list(APPEND models "_test_inc,${ARGV6},${target_type}")
    if(LLVM_HAVE_MLIR_LOWERING)
      list(APPEND models "_test_mlir,${ARGV7},${target_type}")
    endif()
  elseif(NOT ARGC EQUAL 7)
    message(FATAL_ERROR "mlgo_lower_models takes 7 or 9 arguments, not ${ARGC}. "
      "Quote the list of models, and tool paths that may be empty.")
  endif()
  _mlgo_claim_entries(entries "${models}" "${target_type}")
  _mlgo_include_root(root)
  cmake_path(APPEND root "${include_subdir}" OUTPUT_VARIABLE directory)

  set(index 0)
  set(registrations "")
  set(includes "")
  set(aliases "")
  set(model_targets "")
  foreach(entry IN LISTS entries)
    math(EXPR index "${index} + 1")
    set(class "${target_type}_Model${index}")
    set(header "${directory}/${class}.h")
    _mlgo_split_entry("${entry}" flag path type)
    _mlgo_lower_entry("${entry}" "${path}" "${header}" ${class} "${mlir_opt}" "${mlir_translate}")

    _mlgo_free_target_name(target mlgo_model_gen_${target_type}_${class})
    add_custom_target(${target} DEPENDS "${header}")
    list(APPEND model_targets ${target})

    string(REGEX REPLACE "[\\\"?]" "\\\\\\0" literal "${flag}")
    string(APPEND registrations "MLGO_MODEL(${class}, \"${literal}\")\n")
    string(APPEND includes "#include \"${class}.h\"\n")
    string(APPEND aliases "using ::${class};\n")
  endforeach()

  # configure_file leaves an unchanged file alone, so configuring again rebuilds nothing.
  set(stem "${directory}/${generated_file_basename}")
  string(MAKE_C_IDENTIFIER "MLGO_${include_subdir}_${generated_file_basename}_H" guard)
  string(TOUPPER "${guard}" guard)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Models.def.in" "${stem}.def" @ONLY)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Models.h.in" "${stem}.h" @ONLY)

  _mlgo_free_target_name(target mlgo_models_gen_${target_type})
  add_library(${target} INTERFACE "${stem}.h")
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${root}>")
  if(model_targets)
    add_dependencies(${target} ${model_targets})
    string(TOUPPER "LLVM_HAVE_MLIR_LOWERING_${target_type}" macro)
    add_compile_definitions(${macro})
    target_compile_definitions(${target} INTERFACE ${macro})
    set(${out_var} ${${out_var}} ${target} PARENT_SCOPE)
  endif()
endfunction()

function(_mlgo_include_root result)
  if(MLGO_INCLUDE_DIR)
    set(root "${MLGO_INCLUDE_DIR}")
  # find_package(LLVM) also sets LLVM_INCLUDE_DIR, to an installation that is not ours to write in.
  elseif(LLVM_INCLUDE_DIR AND NOT LLVM_INCLUDE_DIR IN_LIST LLVM_INCLUDE_DIRS)
    set(root "${LLVM_INCLUDE_DIR}")
  else()
    set(root include)
  endif()
  cmake_path(ABSOLUTE_PATH root BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(${result} "${root}" PARENT_SCOPE)
endfunction()

# Target names are global, and two hosts in one project may both have models of one type.
function(_mlgo_free_target_name result wanted)
  string(PREPEND wanted "${_mlgo_target_prefix}")
  set(name ${wanted})
  set(count 1)
  while(TARGET ${name})
    math(EXPR count "${count} + 1")
    set(name ${wanted}_${count})
  endwhile()
  set(${result} ${name} PARENT_SCOPE)
endfunction()

function(_mlgo_lower_entry entry path header class mlir_opt mlir_translate)
  set(context "MLGO model entry '${entry}'")
  _mlgo_find_model(model "${path}" "${context}")
  if(model MATCHES "\\.[iI][nN][cC]$")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/MLGOAdoptHeader.cmake")
    _mlgo_rule("${header}" DEPENDS "${model}" "${script}"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${model}" "-DOUTPUT=${header}" -DCLASS=${class}
              -P "${script}")
    return()
  endif()

  _mlgo_identify_compiler(tool is_stock "${mlir_opt}" "${context}")
  if(NOT is_stock)
    _mlgo_compile("${tool}" "${model}" "${header}" ${class})
    return()
  endif()

  _mlgo_find_translator(translator "${mlir_translate}" "${tool}" "${context}")
  _mlgo_find_plugin(plugin "${context}")
  # Stock mlir-opt reads neither the other formats nor a later MLIR's text.
  _mlgo_default_compiler(mlgoc "${context}")
  set(tosa "${CMAKE_CURRENT_BINARY_DIR}/${class}_tosa.mlir")
  _mlgo_compile("${mlgoc}" "${model}" "${tosa}" ${class} --emit=tosa)
  set(emitc "${CMAKE_CURRENT_BINARY_DIR}/${class}_emitc.mlir")
  _mlgo_rule("${emitc}" DEPENDS "${tosa}" "${tool}" "${plugin}"
    COMMAND "${tool}" "--load-pass-plugin=${plugin}" --allow-unregistered-dialect
            "--pass-pipeline=builtin.module(mlgo-lower{name=${class}})" "${tosa}" -o "${emitc}")
  _mlgo_rule("${header}" DEPENDS "${emitc}" "${translator}"
    COMMAND "${translator}" --mlir-to-cpp "${emitc}" -o "${header}")
endfunction()

function(_mlgo_compile mlgoc model output name)
  if(MLGO_CONVERTERS)
    cmake_path(ABSOLUTE_PATH MLGO_CONVERTERS BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    list(APPEND ARGN "--converters=${MLGO_CONVERTERS}")
  endif()
  # The depfile lists the files in which an ONNX model keeps its weights. It stays out of the
  # include directory, which LLVM installs.
  string(SHA1 digest "${output}")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/mlgo-${digest}.d")
  set(header "")
  if(output MATCHES "^(.*)\\.c$")
    set(header "${CMAKE_MATCH_1}.h")
  endif()
  _mlgo_rule("${output}" ${header} DEPENDS "${model}" "${mlgoc}" DEPFILE "${depfile}"
    COMMAND "${mlgoc}" "${model}" -o "${output}" "--name=${name}" "--depfile=${depfile}" ${ARGN})
endfunction()

# The further arguments start with any further outputs.
function(_mlgo_rule output)
  cmake_path(GET output PARENT_PATH directory)
  cmake_path(GET output FILENAME file)
  list(FIND ARGN COMMAND command)
  list(INSERT ARGN ${command} COMMAND "${CMAKE_COMMAND}" -E make_directory "${directory}")
  add_custom_command(OUTPUT "${output}" ${ARGN} COMMENT "Generating ${file}" VERBATIM)
endfunction()
