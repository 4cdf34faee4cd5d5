#include "read/onnx/onnx.h"

const OnnxOperator *const onnx_layer_lists[] = {NULL};
