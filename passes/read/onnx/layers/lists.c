/* The families of neural, quantized and classical operators. */
#include "read/onnx/layers/layers.h"

const OnnxOperator *const onnx_layer_lists[] = {
    onnx_convolutions, onnx_pools,         onnx_products,     onnx_normalizations,
    onnx_resizes,      onnx_recurrent,     onnx_quantization, onnx_qlinear,
    onnx_einsum,       onnx_attention,     onnx_sampling,     onnx_signals,
    onnx_trees,        onnx_linear_models, onnx_features,     NULL};
