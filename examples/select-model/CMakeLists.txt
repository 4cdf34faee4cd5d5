# A host that embeds several inlining policies, and picks one by flag.
cmake_minimum_required(VERSION 3.20)
project(select-model C)
if(NOT COMMAND mlgo_lower_models)
  find_package(mlgoc REQUIRED)
endif()

set(models
  "small-or-last,../../models/mock-inliner.mlir,inliner"
  "constant-argument,../../models/mock-inliner-alt.mlir,inliner"
  "size,../../models/size.mlir,inliner")
mlgo_lower_models("${models}" "" "" inliner policies InlinerModels policy_targets)

add_executable(select-model main.c)
target_link_libraries(select-model PRIVATE ${policy_targets})
