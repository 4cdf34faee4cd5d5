/* Operators' options, by the schema's names. An option that is there and that the operator's row
   never asked for is refused. */
#include "read/tflite/tflite.h"

/* The schema has two unions of options. */
enum { SECOND_UNION = 256, MOST_FIELDS = 8 };

typedef struct {
  const char *name;
  Element element; /* U32 for a vector or a string */
  int otherwise;
} Field;

/* Those that have fields, which are in order of number. test/tflite/schema.py checks them. */
static const struct OptionsType {
  int code;
  const char *name;
  Field fields[MOST_FIELDS];
} types[] = {
    {1,
     "Conv2DOptions",
     {{"padding", I8, 0},
      {"stride_w", I32, 0},
      {"stride_h", I32, 0},
      {"fused_activation_function", I8, 0},
      {"dilation_w_factor", I32, 1},
      {"dilation_h_factor", I32, 1},
      {"quantized_bias_type", I8, 0}}},
    {2,
     "DepthwiseConv2DOptions",
     {{"padding", I8, 0},
      {"stride_w", I32, 0},
      {"stride_h", I32, 0},
      {"depth_multiplier", I32, 0},
      {"fused_activation_function", I8, 0},
      {"dilation_w_factor", I32, 1},
      {"dilation_h_factor", I32, 1}}},
    {5,
     "Pool2DOptions",
     {{"padding", I8, 0},
      {"stride_w", I32, 0},
      {"stride_h", I32, 0},
      {"filter_width", I32, 0},
      {"filter_height", I32, 0},
      {"fused_activation_function", I8, 0}}},
    {6,
     "SVDFOptions",
     {{"rank", I32, 0},
      {"fused_activation_function", I8, 0},
      {"asymmetric_quantize_inputs", I1, 0}}},
    {7,
     "RNNOptions",
     {{"fused_activation_function", I8, 0}, {"asymmetric_quantize_inputs", I1, 0}}},
    {8,
     "FullyConnectedOptions",
     {{"fused_activation_function", I8, 0},
      {"weights_format", I8, 0},
      {"keep_num_dims", I1, 0},
      {"asymmetric_quantize_inputs", I1, 0},
      {"quantized_bias_type", I8, 0},
      {"quant_spec", U32, 0}}},
    {9, "SoftmaxOptions", {{"beta", F32, 0}}},
    {10, "ConcatenationOptions", {{"axis", I32, 0}, {"fused_activation_function", I8, 0}}},
    {11, "AddOptions", {{"fused_activation_function", I8, 0}, {"pot_scale_int16", I1, 1}}},
    {12, "L2NormOptions", {{"fused_activation_function", I8, 0}}},
    {13,
     "LocalResponseNormalizationOptions",
     {{"radius", I32, 0}, {"bias", F32, 0}, {"alpha", F32, 0}, {"beta", F32, 0}}},
    {14,
     "LSTMOptions",
     {{"fused_activation_function", I8, 0},
      {"cell_clip", F32, 0},
      {"proj_clip", F32, 0},
      {"kernel_type", I8, 0},
      {"asymmetric_quantize_inputs", I1, 0}}},
    {15,
     "ResizeBilinearOptions",
     {{0}, {0}, {"align_corners", I1, 0}, {"half_pixel_centers", I1, 0}}},
    {17, "ReshapeOptions", {{"new_shape", U32, 0}}},
    {19, "SpaceToDepthOptions", {{"block_size", I32, 0}}},
    {21, "MulOptions", {{"fused_activation_function", I8, 0}}},
    {23, "GatherOptions", {{"axis", I32, 0}, {"batch_dims", I32, 0}}},
    {27, "ReducerOptions", {{"keep_dims", I1, 0}}},
    {28, "SubOptions", {{"fused_activation_function", I8, 0}, {"pot_scale_int16", I1, 1}}},
    {29, "DivOptions", {{"fused_activation_function", I8, 0}}},
    {30, "SqueezeOptions", {{"squeeze_dims", U32, 0}}},
    {31,
     "SequenceRNNOptions",
     {{"time_major", I1, 0},
      {"fused_activation_function", I8, 0},
      {"asymmetric_quantize_inputs", I1, 0}}},
    {32,
     "StridedSliceOptions",
     {{"begin_mask", I32, 0},
      {"end_mask", I32, 0},
      {"ellipsis_mask", I32, 0},
      {"new_axis_mask", I32, 0},
      {"shrink_axis_mask", I32, 0},
      {"offset", I1, 0}}},
    {35, "SplitOptions", {{"num_splits", I32, 0}}},
    {37, "CastOptions", {{"in_data_type", I8, 0}, {"out_data_type", I8, 0}}},
    {40, "ArgMaxOptions", {{"output_type", I8, 0}}},
    {49,
     "TransposeConvOptions",
     {{"padding", I8, 0},
      {"stride_w", I32, 0},
      {"stride_h", I32, 0},
      {"fused_activation_function", I8, 0},
      {"quantized_bias_type", I8, 0}}},
    {50, "SparseToDenseOptions", {{"validate_indices", I1, 0}}},
    {55, "ShapeOptions", {{"out_type", I8, 0}}},
    {57, "ArgMinOptions", {{"output_type", I8, 0}}},
    {58,
     "FakeQuantOptions",
     {{"min", F32, 0}, {"max", F32, 0}, {"num_bits", I32, 0}, {"narrow_range", I1, 0}}},
    {59, "PackOptions", {{"values_count", I32, 0}, {"axis", I32, 0}}},
    {61, "OneHotOptions", {{"axis", I32, 0}}},
    {64, "UnpackOptions", {{"num", I32, 0}, {"axis", I32, 0}}},
    {69,
     "BidirectionalSequenceLSTMOptions",
     {{"fused_activation_function", I8, 0},
      {"cell_clip", F32, 0},
      {"proj_clip", F32, 0},
      {"merge_outputs", I1, 0},
      {"time_major", I1, 1},
      {"asymmetric_quantize_inputs", I1, 0}}},
    {70,
     "BidirectionalSequenceRNNOptions",
     {{"time_major", I1, 0},
      {"fused_activation_function", I8, 0},
      {"merge_outputs", I1, 0},
      {"asymmetric_quantize_inputs", I1, 0}}},
    {71,
     "UnidirectionalSequenceLSTMOptions",
     {{"fused_activation_function", I8, 0},
      {"cell_clip", F32, 0},
      {"proj_clip", F32, 0},
      {"time_major", I1, 0},
      {"asymmetric_quantize_inputs", I1, 0},
      {"diagonal_recurrent_tensors", I1, 0}}},
    {74, "ResizeNearestNeighborOptions", {{"align_corners", I1, 0}, {"half_pixel_centers", I1, 0}}},
    {75, "LeakyReluOptions", {{"alpha", F32, 0}}},
    {77, "MirrorPadOptions", {{"mode", I8, 0}}},
    {79, "SplitVOptions", {{"num_splits", I32, 0}}},
    {87, "ReverseSequenceOptions", {{"seq_dim", I32, 0}, {"batch_dim", I32, 0}}},
    {92, "IfOptions", {{"then_subgraph_index", I32, 0}, {"else_subgraph_index", I32, 0}}},
    {93, "WhileOptions", {{"cond_subgraph_index", I32, 0}, {"body_subgraph_index", I32, 0}}},
    {94, "DepthToSpaceOptions", {{"block_size", I32, 0}}},
    {101,
     "BatchMatMulOptions",
     {{"adj_x", I1, 0}, {"adj_y", I1, 0}, {"asymmetric_quantize_inputs", I1, 0}}},
    {102, "CumsumOptions", {{"exclusive", I1, 0}, {"reverse", I1, 0}}},
    {103, "CallOnceOptions", {{"init_subgraph_index", I32, 0}}},
    {106,
     "Conv3DOptions",
     {{"padding", I8, 0},
      {"stride_d", I32, 0},
      {"stride_w", I32, 0},
      {"stride_h", I32, 0},
      {"fused_activation_function", I8, 0},
      {"dilation_d_factor", I32, 1},
      {"dilation_w_factor", I32, 1},
      {"dilation_h_factor", I32, 1}}},
    {111, "VarHandleOptions", {{"container", U32, 0}, {"shared_name", U32, 0}}},
    {115, "BucketizeOptions", {{"boundaries", U32, 0}}},
    {116, "GeluOptions", {{"approximate", I1, 0}}},
    {SECOND_UNION + 21,
     "StableHLOCompositeOptions",
     {{"name", U32, 0},
      {"decomposition_subgraph_index", I32, 0},
      {"composite_attributes", U32, 0},
      {"composite_attributes_format", I8, 0},
      {"version", I32, 0}}},
};

/* Stands for custom options in `options_read`. */
static const unsigned custom_bit = 1U << MOST_FIELDS;

void find_options(Op *op) {
  const int64_t second = integer_field(op->table, OPERATOR_BUILTIN_OPTIONS_2_TYPE, U8);
  const int64_t first = integer_field(op->table, OPERATOR_BUILTIN_OPTIONS_TYPE, U8);
  expect(op->r, !first || !second, "it has two sets of options");
  op->options = (Table){op->table.file, 0};
  if (first || second)
    op->options =
        table_field(op->table, second ? OPERATOR_BUILTIN_OPTIONS_2 : OPERATOR_BUILTIN_OPTIONS);
  for (size_t i = 0; i < COUNT_OF(types); i++)
    if (same_text(types[i].name, op->row->options))
      op->options_type = &types[i];
  if (op->options_type && op->options_type->code == (second ? SECOND_UNION + second : first))
    return;
  for (int number = field_count(op->options); number-- > 0;)
    expect(op->r, !has_field(op->options, number), "it has options that are not its own");
  op->options.at = 0;
}

void refuse_unread_options(Op *op) {
  for (int number = field_count(op->options); number-- > 0;) {
    const char *name = number < MOST_FIELDS ? op->options_type->fields[number].name : NULL;
    if (!has_field(op->options, number) || (name && op->options_read >> number & 1))
      continue;
    expect(op->r, name, "its option number %d is unknown", number);
    refuse(op->r, "its option %s is not implemented", name);
  }
  expect(op->r, op->options_read & custom_bit || !custom_options(op).size,
         "it has custom options, which are not implemented");
}

static int number_of_option(Op *op, const char *name) {
  for (int number = 0; op->options_type && number < MOST_FIELDS; number++)
    if (same_text(op->options_type->fields[number].name, name)) {
      op->options_read |= 1U << number;
      return number;
    }
  refuse(op->r, "internal error: it has no option %s", name);
}

/* With no options at all, LiteRT takes each as zero, whatever the schema's default. */
int64_t option(Op *op, const char *name) {
  const int number = number_of_option(op, name);
  const Field *field = &op->options_type->fields[number];
  if (op->options.at && !has_field(op->options, number))
    return field->otherwise;
  return integer_field(op->options, number, field->element);
}

float float_option(Op *op, const char *name) {
  return float_field(op->options, number_of_option(op, name));
}

Vector vector_option(Op *op, const char *name) {
  return vector_field(op->options, number_of_option(op, name), I32);
}

const char *string_option(Op *op, const char *name) {
  const char *text = string_field(op->options, number_of_option(op, name));
  return text ? text : "";
}

void pass_over_option(Op *op, const char *name) {
  number_of_option(op, name);
}

Bytes custom_options(Op *op) {
  op->options_read |= custom_bit;
  return bytes_field(op->table, OPERATOR_CUSTOM_OPTIONS, OPERATOR_LARGE_CUSTOM_OPTIONS_OFFSET);
}
