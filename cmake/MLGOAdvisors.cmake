# mlgo_add_advisors: a plugin for stock clang, opt and lld that holds the given policies.
# See docs/clang-plugin.md.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20)

include("${CMAKE_CURRENT_LIST_DIR}/MLGOLower.cmake")

# Makes the target `name`, which builds `name`.so.
function(mlgo_add_advisors name)
  if(NOT TARGET mlgoc::advisors)
    message(FATAL_ERROR
      "mlgo_add_advisors(${name}): install the package mlgoc-plugins beside mlgoc.")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" MODELS)
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_MODELS)
    message(FATAL_ERROR "mlgo_add_advisors(${name}): write "
      "mlgo_add_advisors(NAME MODELS flag,path,type[:size]...)")
  endif()
  # An unquoted variable gives one argument for each entry, a quoted one a single list.
  string(REPLACE "\\;" ";" models "${arg_MODELS}")
  list(REMOVE_ITEM models "")

  set(types inliner regalloc priority)
  foreach(type IN LISTS types)
    set(${type}_for_size "")
  endforeach()
  foreach(entry IN LISTS models)
    string(REGEX REPLACE ":size$" "" plain "${entry}")
    _mlgo_split_entry("${plain}" flag path type)
    if(NOT type IN_LIST types)
      message(FATAL_ERROR "MLGO model entry '${entry}': LLVM has no advisor of type '${type}'. "
        "Write inliner, regalloc or priority.")
    endif()
    string(COMPARE NOTEQUAL "${plain}" "${entry}" is_for_size)
    string(APPEND ${type}_for_size "${is_for_size}, ")
  endforeach()
  list(TRANSFORM models REPLACE ":size$" "")

  set(MLGO_INCLUDE_DIR "${CMAKE_CURRENT_BINARY_DIR}/mlgo_advisors/${name}")
  # Leaves the plain target names to the caller's own mlgo_lower_models.
  set(_mlgo_target_prefix ${name}_)
  set(headers "")
  set(scopes "")
  foreach(type IN LISTS types)
    mlgo_lower_models("${models}" "" "" ${type} models ${type} headers)
    string(APPEND scopes "static const bool ${type}_for_size[] = {${${type}_for_size}0};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${MLGO_INCLUDE_DIR}/models/for_size.h" CONTENT "${scopes}")

  add_library(${name} MODULE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/MLGOAdvisors.c")
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE "${MLGO_INCLUDE_DIR}")
  if(NOT DEFINED _mlgo_advisors_library)
    set(_mlgo_advisors_library mlgoc::advisors)
  endif()
  target_link_libraries(${name} PRIVATE ${_mlgo_advisors_library} ${headers})
  # Without a build type CMake does not optimise, and the models would run many times slower.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
endfunction()
