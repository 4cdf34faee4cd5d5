# Without optimisation a model runs a hundred times slower. So a target that is not optimised gets
# one more source file, a stub, which compiles the model with that target's flags and -O2. Its other
# files see the same header, which then only calls the stub's functions.

# A condition that holds for a target in the configurations where _mlgo_mark_target finds it so.
function(_mlgo_is_unoptimized result)
  set(${result} "$<BOOL:$<TARGET_PROPERTY:MLGO_UNOPTIMIZED_$<MAKE_C_IDENTIFIER:x$<CONFIG>>>>"
    PARENT_SCOPE)
  get_property(is_scheduled GLOBAL PROPERTY MLGO_STUBS SET)
  if(NOT is_scheduled)
    set_property(GLOBAL PROPERTY MLGO_STUBS "")
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _mlgo_mark_directory .)
  endif()
endfunction()

# CMake mishandles a target's sources if they come and go with the configuration, so a stub is in
# all or none, and empty where it is not needed.
function(_mlgo_add_stubs name prefix directory level)
  _mlgo_is_unoptimized(is_unoptimized)
  foreach(extension c cpp)
    set(stub "${directory}/mlgo_${name}.${extension}")
    # A file that traces has a copy of its own, and the hook may name what only that file declares.
    file(CONFIGURE OUTPUT "${stub}" @ONLY CONTENT [[
#ifdef MLGO_LINK_@prefix@
#undef MLGO_TRACE
#undef MLGO_LINK_@prefix@
#define MLGO_LINK_@prefix@ 2
#include "@name@.h"
#else
typedef int mlgo_nothing;
#endif
]])
    set_property(GLOBAL APPEND PROPERTY MLGO_STUBS "${stub}")
    set_property(GLOBAL APPEND PROPERTY MLGO_STUB_LEVELS ${level})
    target_sources(${name} INTERFACE
      "$<BUILD_INTERFACE:$<$<STREQUAL:$<TARGET_PROPERTY:MLGO_STUB>,${extension}>:${stub}>>")
  endforeach()
  target_compile_definitions(${name} INTERFACE
    "$<BUILD_INTERFACE:$<${is_unoptimized}:MLGO_LINK_${prefix}=1>>")
endfunction()

# A source's properties belong to a directory, and any directory's targets may link a model.
function(_mlgo_mark_directory directory)
  get_property(stubs GLOBAL PROPERTY MLGO_STUBS)
  get_property(levels GLOBAL PROPERTY MLGO_STUB_LEVELS)
  foreach(stub level IN ZIP_LISTS stubs levels)
    set_source_files_properties("${stub}" DIRECTORY "${directory}"
      PROPERTIES COMPILE_OPTIONS ${level} SKIP_PRECOMPILE_HEADERS ON SKIP_LINTING ON)
  endforeach()
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _mlgo_mark_target(${target} "${directory}")
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _mlgo_mark_directory("${child}")
  endforeach()
endfunction()

# A stub is in a language that the target has already, so that the target's flags suit it.
function(_mlgo_mark_target target directory)
  foreach(property TYPE SOURCES C_STANDARD COMPILE_FLAGS COMPILE_OPTIONS)
    get_property(${property} TARGET ${target} PROPERTY ${property})
  endforeach()
  # Windows has no weak symbols, by which an object library's stub gives way to its user's.
  if(TYPE MATCHES "UTILITY|INTERFACE" OR (WIN32 AND TYPE STREQUAL "OBJECT_LIBRARY"))
    return()
  elseif(SOURCES MATCHES "\\.c(;|$)" AND NOT C_STANDARD STREQUAL "90")
    set(language C)
    set(extension c)
  elseif(SOURCES MATCHES "\\.(cc|cpp|cxx|C)(;|$)")
    set(language CXX)
    set(extension cpp)
  else()
    return()
  endif()
  foreach(variable COMPILER_ID SIMULATE_ID FLAGS)
    get_directory_property(${variable} DIRECTORY "${directory}"
      DEFINITION CMAKE_${language}_${variable})
  endforeach()
  get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_several)
    set(configurations "${CMAKE_CONFIGURATION_TYPES}")
  else()
    get_directory_property(configurations DIRECTORY "${directory}" DEFINITION CMAKE_BUILD_TYPE)
  endif()
  list(JOIN COMPILE_OPTIONS " " options)
  string(REPLACE ";" ";x" configurations "x${configurations}")
  foreach(configuration IN LISTS configurations)
    string(SUBSTRING "${configuration}" 1 -1 bare)
    string(TOUPPER "${bare}" capitals)
    get_directory_property(more DIRECTORY "${directory}"
      DEFINITION CMAKE_${language}_FLAGS_${capitals})
    set(flags " ${FLAGS} ${more} ${COMPILE_FLAGS} ${options} ")
    # The last level counts.
    if(flags MATCHES "^.* [-/]O([0-9a-z]*) " AND NOT CMAKE_MATCH_1 MATCHES "^[0gd]$")
      continue()
    elseif(COMPILER_ID STREQUAL "GNU" AND flags MATCHES "-fsanitize=")
      _mlgo_say_once("mlgoc: models stay unoptimised, since gcc's sanitizers would take minutes")
    elseif(COMPILER_ID MATCHES "GNU|Clang|IntelLLVM" AND NOT SIMULATE_ID STREQUAL "MSVC")
      string(MAKE_C_IDENTIFIER "${configuration}" configuration)
      set_target_properties(${target} PROPERTIES
        MLGO_UNOPTIMIZED_${configuration} ON MLGO_STUB ${extension})
    else()
      _mlgo_say_once("mlgoc: with this compiler, models in the build type '${bare}' are slow")
    endif()
  endforeach()
endfunction()

function(_mlgo_say_once text)
  get_property(said GLOBAL PROPERTY MLGO_SAID)
  if(NOT text IN_LIST said)
    message(NOTICE "${text}")
    set_property(GLOBAL APPEND PROPERTY MLGO_SAID "${text}")
  endif()
endfunction()
