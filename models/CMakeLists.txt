# The policies in MLGOAdvisors.so. Each one's flag is its file's stem.
set(inliner size mock-inliner mock-inliner-alt)
set(regalloc evict untrained-eviction mock-eviction mock-eviction-alt)
set(priority priority mock-priority mock-priority-alt)

set(entries "")
foreach(type inliner regalloc priority)
  foreach(flag IN LISTS ${type})
    list(APPEND entries "${flag},${CMAKE_CURRENT_SOURCE_DIR}/${flag}.mlir,${type}")
  endforeach()
endforeach()
list(TRANSFORM entries APPEND :size REGEX "^(size|evict|priority),")
set(MLGO_ADVISOR_MODELS "${entries}" PARENT_SCOPE)

set(shipped size evict priority)
list(TRANSFORM shipped REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.mlir")
set(MLGO_SHIPPED_POLICIES "${shipped}" PARENT_SCOPE)
