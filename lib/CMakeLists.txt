set(host_sources binding.c element.c log.c message.c registry.c)

add_library(mlgo_host STATIC ${host_sources})

# All of the plugin but its models. It has its own copy of the host library, since it is built
# without sanitizers: a stock clang cannot load an instrumented plugin.
function(add_advisors_library name llvm_includes llvm_library)
  add_library(${name} STATIC ${host_sources} ${ARGN}
    advisors/advisor.c advisors/log_file.c advisors/session.c
    advisors/call_features.cpp advisors/channel.cpp advisors/inliner.cpp advisors/llvm_options.cpp
    advisors/names.cpp advisors/plugin.cpp advisors/runner.cpp)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${name} SYSTEM PRIVATE ${llvm_includes})
  target_include_directories(${name} PRIVATE "${PROJECT_BINARY_DIR}/include")
  target_compile_options(${name}
    PUBLIC -fno-sanitize=all
    PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>")
  target_link_libraries(${name} PRIVATE "${llvm_library}" stdc++)
endfunction()

get_target_property(llvm_library LLVM LOCATION)
add_advisors_library(mlgo_advisors "${LLVM_INCLUDE_DIRS}" "${llvm_library}"
  advisors/range_advisors.cpp advisors/regalloc.cpp advisors/use_features.cpp)

# An instrumented archive passes its run-time library on to whatever links it.
get_directory_property(instrumentation LINK_OPTIONS)
foreach(library host advisors)
  target_link_options(mlgo_${library} INTERFACE ${instrumentation})
  add_library(mlgoc::${library} ALIAS mlgo_${library})
  set_target_properties(mlgo_${library} PROPERTIES EXPORT_NAME ${library})
  target_link_libraries(mlgo_${library} PRIVATE $<BUILD_INTERFACE:mlgo_warnings>)
  target_include_directories(mlgo_${library} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
set(plugin_link_options
  -fno-sanitize=all LINKER:--undefined=llvmGetPassPluginInfo LINKER:--no-undefined)
target_link_options(mlgo_advisors INTERFACE ${plugin_link_options})

install(TARGETS mlgo_host EXPORT mlgocTargets)
install(TARGETS mlgo_advisors EXPORT mlgocPlugins COMPONENT plugins)

# What `mlgoc plugin` needs beside the archive, at the same place in the build tree and installed.
set(kit share/mlgoc/advisors)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${kit}")
foreach(file IN LISTS MLGO_SHIPPED_POLICIES ITEMS ../cmake/MLGOAdvisors.c)
  configure_file("${file}" "${PROJECT_BINARY_DIR}/${kit}/" COPYONLY)
endforeach()
foreach(header host.h model.h)
  configure_file(../include/mlgo/${header} "${PROJECT_BINARY_DIR}/${kit}/mlgo/${header}" COPYONLY)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/${kit}/" DESTINATION ${kit} COMPONENT plugins)

include(../cmake/MLGOAdvisors.cmake)
mlgo_add_advisors(MLGOAdvisors MODELS ${MLGO_ADVISOR_MODELS})
install(TARGETS MLGOAdvisors EXPORT mlgocPlugins
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT plugins)
foreach(config size.cfg size-lld.cfg)
  configure_file(${config} ${config} COPYONLY)
  install(FILES ${config} DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT plugins)
endforeach()

# The inlining policies for clang 19, in a folder of their own, if its headers are installed.
find_path(MLGO_LLVM_19 include/llvm/Config/llvm-config.h PATHS /usr/lib/llvm-19 NO_DEFAULT_PATH
  DOC "The prefix of LLVM 19, to build a plugin for its clang too; OFF for none")
if(MLGO_LLVM_19)
  add_advisors_library(mlgo_advisors_19 "${MLGO_LLVM_19}/include" "${MLGO_LLVM_19}/lib/libLLVM.so")
  target_include_directories(mlgo_advisors_19 PUBLIC "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(mlgo_advisors_19 PRIVATE mlgo_warnings)
  target_link_options(mlgo_advisors_19 INTERFACE ${plugin_link_options})
  set(_mlgo_advisors_library mlgo_advisors_19)
  list(FILTER MLGO_ADVISOR_MODELS INCLUDE REGEX ",inliner(:size)?$")
  mlgo_add_advisors(MLGOAdvisors19 MODELS ${MLGO_ADVISOR_MODELS})
  set_target_properties(MLGOAdvisors19 PROPERTIES
    OUTPUT_NAME MLGOAdvisors LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/clang-19")
  configure_file(size-19.cfg clang-19/size.cfg COPYONLY)
  set(place DESTINATION "${CMAKE_INSTALL_LIBDIR}/clang-19" COMPONENT plugins)
  install(TARGETS MLGOAdvisors19 LIBRARY ${place})
  install(FILES size-19.cfg RENAME size.cfg ${place})
endif()
