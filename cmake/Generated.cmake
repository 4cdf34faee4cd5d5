# generated/ shows what mlgoc writes for the mock policies. The build makes a fresh copy, a test
# compares the two, and the target update-generated replaces the checked-in one.
function(add_generated_samples)
  set(MLGO_INCLUDE_DIR "${PROJECT_BINARY_DIR}")
  set(models
    mock-inliner,models/mock-inliner.mlir,inliner
    mock-inliner-alt,models/mock-inliner-alt.mlir,inliner
    mock-eviction,models/mock-eviction.mlir,regalloc
    mock-priority,models/mock-priority.mlir,priority)
  set(targets "")
  mlgo_lower_models("${models}" "" "" inliner generated InlinerModels targets)
  mlgo_lower_models("${models}" "" "" regalloc generated RegAllocModels targets)
  mlgo_lower_models("${models}" "" "" priority generated PriorityModels targets)

  add_custom_target(generated-samples ALL)
  add_dependencies(generated-samples ${targets})
  add_custom_target(update-generated
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_BINARY_DIR}/generated" generated
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
  add_dependencies(update-generated generated-samples)
endfunction()

add_generated_samples()
