add_subdirectory(select-model)
add_subdirectory(xor)
