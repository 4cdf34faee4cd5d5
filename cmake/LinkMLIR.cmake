# The two ways to link MLIR. A plugin takes mlgo_shared_mlir, the copy that its host has loaded.
# A program takes mlgo_program_mlir, which with MLGO_STATIC leaves it needing no library at all.
include(CheckLinkerFlag)

find_package(MLIR 22.1 CONFIG QUIET PATHS /usr/lib/llvm-22)
if(NOT MLIR_FOUND)
  message(FATAL_ERROR "Building mlgoc needs MLIR 22.1, and none was found. On Debian, "
    "`scripts/setup build` installs it. Elsewhere, put its prefix on CMAKE_PREFIX_PATH.")
endif()

# By path: the C API's imported targets would bring in a second, static copy of MLIR.
add_library(mlgo_shared_mlir INTERFACE)
target_link_libraries(mlgo_shared_mlir INTERFACE
  "$<TARGET_FILE:MLIRCAPIQuant>" "$<TARGET_FILE:MLIRCAPIIR>" MLIR LLVM)

add_library(mlgo_program_mlir INTERFACE)
if(NOT MLGO_STATIC)
  target_link_libraries(mlgo_program_mlir INTERFACE mlgo_shared_mlir)
  return()
endif()

# MLIR's imported archives ask for the shared LLVM, so they too are named by path.
function(list_mlir_archives result)
  set(pending ${ARGN})
  set(archives "")
  while(pending)
    list(POP_FRONT pending library)
    if(library MATCHES "^MLIR." AND NOT library IN_LIST archives)
      list(APPEND archives ${library})
      get_target_property(needed ${library} INTERFACE_LINK_LIBRARIES)
      list(APPEND pending ${needed})
    endif()
  endwhile()
  list(APPEND archives LLVMSupport LLVMDemangle)
  list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>")
  set(${result} ${archives} PARENT_SCOPE)
endfunction()

list_mlir_archives(archives MLIRCAPIQuant MLIRTosaDialect MLIRTargetCpp MLIRTransforms)
if(APPLE)
  target_link_libraries(mlgo_program_mlir INTERFACE ${archives})
  target_link_options(mlgo_program_mlir INTERFACE LINKER:-dead_strip)
else()
  target_link_libraries(mlgo_program_mlir INTERFACE -Wl,--start-group ${archives} -Wl,--end-group)
  target_link_options(mlgo_program_mlir INTERFACE LINKER:--gc-sections
    $<$<NOT:$<BOOL:${MLGO_SANITIZE}>>:-static>)
endif()

# Several times as quick as the default linker on these archives.
check_linker_flag(CXX "-B${LLVM_TOOLS_BINARY_DIR};-fuse-ld=lld" MLGO_HAS_LLD)
if(MLGO_HAS_LLD)
  target_link_options(mlgo_program_mlir INTERFACE "-B${LLVM_TOOLS_BINARY_DIR}" -fuse-ld=lld)
endif()
