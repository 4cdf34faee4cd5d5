set(host_sources binding.c element.c log.c message.c registry.c)

add_library(mlgo_host STATIC ${host_sources})

# All of the plugin but its models. It has its own copy of the host library, since it is built
# without sanitizers: a stock clang cannot load an instrumented plugin.
add_library(mlgo_advisors STATIC ${host_sources}
  advisors/advisor.c advisors/log_file.c advisors/session.c
  advisors/inliner.cpp advisors/llvm_options.cpp advisors/plugin.cpp
  advisors/regalloc.cpp advisors/runner.cpp)
set_target_properties(mlgo_advisors PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(mlgo_advisors SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_include_directories(mlgo_advisors PRIVATE "${PROJECT_BINARY_DIR}/include")
target_compile_options(mlgo_advisors
  PUBLIC -fno-sanitize=all
  PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>")
get_target_property(llvm_library LLVM LOCATION)
target_link_libraries(mlgo_advisors PRIVATE "${llvm_library}" stdc++)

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
target_link_options(mlgo_advisors INTERFACE
  -fno-sanitize=all LINKER:--undefined=llvmGetPassPluginInfo LINKER:--no-undefined)

install(TARGETS mlgo_host EXPORT mlgocTargets)
install(TARGETS mlgo_advisors EXPORT mlgocPlugins COMPONENT plugins)

include(../cmake/MLGOAdvisors.cmake)
mlgo_add_advisors(MLGOAdvisors MODELS ${MLGO_ADVISOR_MODELS})
install(TARGETS MLGOAdvisors EXPORT mlgocPlugins
  LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT plugins)
