# Reads and checks the `flag,path,type` lists that mlgo_lower_models takes.

# The path is all between the first comma and the last.
function(_mlgo_split_entry entry flag_var path_var type_var)
  if(NOT entry MATCHES "^([^,\n]+),([^\n]+),([A-Za-z][A-Za-z0-9_]*)$")
    message(FATAL_ERROR "MLGO model entry '${entry}' is malformed. Write flag,path,type with an "
      "identifier as the type, as in size,models/size.mlir,inliner, and put ';' between entries.")
  endif()
  set(${flag_var} "${CMAKE_MATCH_1}" PARENT_SCOPE)
  set(${path_var} "${CMAKE_MATCH_2}" PARENT_SCOPE)
  set(${type_var} "${CMAKE_MATCH_3}" PARENT_SCOPE)
endfunction()

# Sets `result` to the entries of one type, and notes the others for _mlgo_report_unclaimed.
function(_mlgo_claim_entries result models wanted_type)
  if(NOT wanted_type MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    message(FATAL_ERROR "mlgo_lower_models: the type '${wanted_type}' is part of class names. "
      "Make it an identifier, such as inliner.")
  endif()
  list(REMOVE_ITEM models "")
  set(claimed "")
  set(flags "")
  foreach(entry IN LISTS models)
    _mlgo_split_entry("${entry}" flag path type)
    if(NOT type STREQUAL wanted_type)
      continue()
    elseif(flag STREQUAL "default")
      message(FATAL_ERROR "MLGO model entry '${entry}': the flag 'default' means no model. "
        "Choose another flag.")
    elseif(flag IN_LIST flags)
      message(FATAL_ERROR "MLGO model entry '${entry}': duplicate flag '${flag}'. "
        "Give each ${type} model a flag of its own.")
    endif()
    list(APPEND flags "${flag}")
    list(APPEND claimed "${entry}")
  endforeach()

  get_property(is_scheduled GLOBAL PROPERTY MLGO_CLAIMED_TYPES SET)
  if(NOT is_scheduled)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _mlgo_report_unclaimed)
  endif()
  set_property(GLOBAL APPEND PROPERTY MLGO_CLAIMED_TYPES "${wanted_type}")
  set_property(GLOBAL APPEND PROPERTY MLGO_OFFERED_ENTRIES "${models}")
  set_property(GLOBAL APPEND PROPERTY MLGO_CLAIMED_ENTRIES "${claimed}")
  set(${result} "${claimed}" PARENT_SCOPE)
endfunction()

function(_mlgo_report_unclaimed)
  foreach(property CLAIMED_TYPES OFFERED_ENTRIES CLAIMED_ENTRIES)
    get_property(${property} GLOBAL PROPERTY MLGO_${property})
    list(REMOVE_DUPLICATES ${property})
  endforeach()
  list(REMOVE_ITEM OFFERED_ENTRIES "" ${CLAIMED_ENTRIES})
  list(JOIN CLAIMED_TYPES ", " types)
  foreach(entry IN LISTS OFFERED_ENTRIES)
    message(WARNING "MLGO model entry '${entry}' is not built: no call of mlgo_lower_models "
      "claims its type. The types in use are: ${types}.")
  endforeach()
endfunction()

# Sets `result` to the absolute path of a model that exists, or that an earlier rule generates.
function(_mlgo_find_model result path context)
  cmake_path(ABSOLUTE_PATH path NORMALIZE)
  get_source_file_property(is_generated "${path}" GENERATED)
  if(IS_DIRECTORY "${path}")
    message(FATAL_ERROR "${context}: '${path}' is a directory. Name the model's file.")
  elseif(NOT EXISTS "${path}" AND NOT is_generated)
    message(FATAL_ERROR "${context}: '${path}' does not exist. Give an absolute path, or one "
      "relative to ${CMAKE_CURRENT_SOURCE_DIR}.")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()
