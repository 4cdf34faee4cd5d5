# The readers of .tflite and ONNX. Only mlgoc has them: the plugin starts from TOSA.
find_program(MLGO_PROTOC protoc-c REQUIRED)
find_file(MLGO_ONNX_PROTO onnx.proto PATH_SUFFIXES onnx REQUIRED)
find_path(MLGO_PROTOBUF_C_INCLUDE_DIR protobuf-c/protobuf-c.h REQUIRED)
find_library(MLGO_PROTOBUF_C NAMES libprotobuf-c.a protobuf-c REQUIRED)
find_path(MLGO_FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

cmake_path(GET MLGO_ONNX_PROTO PARENT_PATH proto_directory)
add_custom_command(OUTPUT onnx.pb-c.c onnx.pb-c.h
  COMMAND "${MLGO_PROTOC}" --c_out=. "--proto_path=${proto_directory}" "${MLGO_ONNX_PROTO}"
  DEPENDS "${MLGO_ONNX_PROTO}"
  COMMENT "Generating the ONNX decoder" VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
# Objects, not an archive: a function that both readers define must fail to link.
add_library(mlgo_readers OBJECT ${sources} onnx.pb-c.c)
target_include_directories(mlgo_readers SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}"
  "${MLGO_PROTOBUF_C_INCLUDE_DIR}" "${MLGO_FLATBUFFERS_INCLUDE_DIR}")
target_link_libraries(mlgo_readers PUBLIC mlgo_passes
  PRIVATE "${MLGO_PROTOBUF_C}" mlgo_system mlgo_warnings)
