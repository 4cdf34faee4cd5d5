/* Every operator that can be compiled. */
#include "import/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In alphabetical order. A terminator has no lowering of its own, and `mlgoc.NAME` is the
   tosa.custom of that name in our domain. */
static const Operator operators[] = {
    {"arith.constant", .lower = lower_const, .bits = ANY_BITS},
    {"func.call", .lower = lower_call, .bits = ANY_BITS},
    {"func.return", .lower = NULL, .bits = ANY_BITS},
    {"mlgoc.div", lower_elementwise, .on_floats = "div", .operands = 2},
    {"mlgoc.reinterpret", lower_reinterpret, .bits = ANY_BITS, .operands = 1},
    {"mlgoc.remainder", lower_elementwise, .on_floats = "remainder", .operands = 2},
    {"mlgoc.round", lower_elementwise, .on_floats = "round", .operands = 1},
    {"mlgoc.round_away", lower_elementwise, .on_floats = "round_away", .operands = 1},
    {"mlgoc.running_product", lower_running, .combiner = mlgo_product, .operands = 1},
    {"mlgoc.running_sum", lower_running, .combiner = mlgo_sum, .operands = 1},
    {"mlgoc.scatter", lower_scatter, .bits = ANY_BITS, .operands = 3},
    {"mlgoc.scatter_max", lower_combining_scatter, .combiner = mlgo_maximum, .operands = 3},
    {"mlgoc.scatter_min", lower_combining_scatter, .combiner = mlgo_minimum, .operands = 3},
    {"mlgoc.scatter_product", lower_combining_scatter, .combiner = mlgo_product, .operands = 3},
    {"mlgoc.scatter_sum", lower_combining_scatter, .combiner = mlgo_sum, .operands = 3},
    {"mlgoc.sqrt", lower_elementwise, .on_floats = "sqrt", .operands = 1},
    {"mlgoc.top_k", lower_top_k, .combiner = mlgo_maximum, .operands = 1},
    {"mlgoc.trees", lower_trees, .operands = 6},
    {"mlgoc.whole_part", lower_whole_part, "whole_part", .bits = ANY_BITS, .operands = 1},
    {"tensor.cast", .lower = lower_identity, .bits = ANY_BITS},
    {"tensor.extract_slice", .lower = lower_extract_slice, .bits = ANY_BITS},
    {"tosa.abs", lower_elementwise, "abs", .on_integers = "abs"},
    {"tosa.add", lower_elementwise, "add", .on_integers = "add", .bits = ANY_SIGN},
    {"tosa.argmax", lower_argmax, .combiner = mlgo_maximum},
    {"tosa.arithmetic_right_shift", .lower = lower_shift_right},
    {"tosa.avg_pool2d", lower_pool, .combiner = mlgo_sum},
    {"tosa.bitwise_and", lower_elementwise, .on_integers = "and", .bits = ANY_SIGN},
    {"tosa.bitwise_not", .lower = lower_not, .bits = ANY_SIGN},
    {"tosa.bitwise_or", lower_elementwise, .on_integers = "or", .bits = ANY_SIGN},
    {"tosa.bitwise_xor", lower_elementwise, .on_integers = "xor", .bits = ANY_SIGN},
    {"tosa.cast", .lower = lower_cast, .bits = ANY_BITS},
    {"tosa.ceil", lower_elementwise, .on_floats = "ceil"},
    {"tosa.clamp", .lower = lower_clamp},
    {"tosa.clz", lower_elementwise, .on_integers = "clz"},
    {"tosa.concat", .lower = lower_concat, .bits = ANY_BITS},
    {"tosa.cond_if", .lower = lower_cond_if, .bits = ANY_BITS},
    {"tosa.const", .lower = lower_const, .bits = ANY_BITS},
    {"tosa.const_shape", .lower = lower_const_shape},
    {"tosa.conv2d", .lower = lower_conv2d},
    {"tosa.conv3d", .lower = lower_conv3d},
    {"tosa.cos", lower_elementwise, .on_floats = "cos"},
    {"tosa.depthwise_conv2d", .lower = lower_depthwise_conv2d},
    {"tosa.equal", lower_comparison, "equal", .on_integers = "equal", .bits = ANY_SIGN},
    {"tosa.erf", lower_elementwise, .on_floats = "erf"},
    {"tosa.exp", lower_elementwise, .on_floats = "exp"},
    {"tosa.fft2d", .lower = lower_fft},
    {"tosa.floor", lower_elementwise, .on_floats = "floor"},
    {"tosa.gather", .lower = lower_gather, .bits = ANY_BITS},
    {"tosa.greater", lower_comparison, "greater", .on_integers = "greater"},
    {"tosa.greater_equal", lower_comparison, "at_least", .on_integers = "at_least"},
    {"tosa.identity", .lower = lower_identity, .bits = ANY_BITS},
    {"tosa.intdiv", lower_elementwise, .on_integers = "div"},
    {"tosa.log", lower_elementwise, .on_floats = "log"},
    {"tosa.logical_and", lower_elementwise, .on_integers = "and"},
    {"tosa.logical_left_shift", lower_elementwise, .on_integers = "shift_left"},
    {"tosa.logical_not", .lower = lower_not},
    {"tosa.logical_or", lower_elementwise, .on_integers = "or"},
    {"tosa.logical_right_shift", .lower = lower_logical_shift_right},
    {"tosa.logical_xor", lower_elementwise, .on_integers = "xor"},
    {"tosa.matmul", .lower = lower_matmul},
    {"tosa.max_pool2d", lower_pool, .combiner = mlgo_maximum},
    {"tosa.maximum", lower_extremum, "max", .on_integers = "max"},
    {"tosa.minimum", lower_extremum, "min", .on_integers = "min"},
    {"tosa.mul", .lower = lower_mul, .bits = ANY_SIGN},
    {"tosa.negate", .lower = lower_negate},
    {"tosa.pad", .lower = lower_pad, .bits = ANY_BITS},
    {"tosa.pow", lower_pow, .on_floats = "pow"},
    {"tosa.reciprocal", lower_elementwise, .on_floats = "reciprocal"},
    /* True is -1, so "all" is a maximum and "any" a minimum. */
    {"tosa.reduce_all", lower_reduce, .combiner = mlgo_maximum},
    {"tosa.reduce_any", lower_reduce, .combiner = mlgo_minimum},
    {"tosa.reduce_max", lower_reduce, .combiner = mlgo_maximum},
    {"tosa.reduce_min", lower_reduce, .combiner = mlgo_minimum},
    {"tosa.reduce_product", lower_reduce, .combiner = mlgo_product},
    {"tosa.reduce_sum", lower_reduce, .combiner = mlgo_sum},
    {"tosa.rescale", .lower = lower_rescale},
    {"tosa.reshape", .lower = lower_reshape, .bits = ANY_BITS},
    {"tosa.resize", .lower = lower_resize},
    {"tosa.reverse", .lower = lower_reverse, .bits = ANY_BITS},
    {"tosa.rfft2d", .lower = lower_fft},
    {"tosa.rsqrt", lower_elementwise, .on_floats = "rsqrt"},
    {"tosa.scatter", .lower = lower_scatter, .bits = ANY_BITS},
    {"tosa.select", .lower = lower_select, .bits = ANY_BITS},
    {"tosa.sigmoid", lower_elementwise, .on_floats = "sigmoid"},
    {"tosa.sin", lower_elementwise, .on_floats = "sin"},
    {"tosa.slice", .lower = lower_slice, .bits = ANY_BITS},
    {"tosa.sub", lower_elementwise, "sub", .on_integers = "sub", .bits = ANY_SIGN},
    {"tosa.table", .lower = lower_table},
    {"tosa.tanh", lower_elementwise, .on_floats = "tanh"},
    {"tosa.tile", .lower = lower_tile, .bits = ANY_BITS},
    {"tosa.transpose", .lower = lower_transpose, .bits = ANY_BITS},
    {"tosa.transpose_conv2d", .lower = lower_transpose_conv2d},
    {"tosa.variable", .lower = lower_variable},
    {"tosa.variable_read", .lower = lower_variable_read, .bits = ANY_BITS},
    {"tosa.variable_write", .lower = lower_variable_write, .bits = ANY_BITS},
    {"tosa.while_loop", .lower = lower_while_loop, .bits = ANY_BITS},
    {"tosa.yield", .lower = NULL, .bits = ANY_BITS},
};

static int compare_name(const void *name, const void *row) {
  return strcmp(name, ((const Operator *)row)->name);
}

const Operator *operator_of(MlirOperation op) {
  char custom[32] = "";
  if (is_op(op, "tosa.custom") && same_text(get_string(op, "domain_name"), "mlgoc"))
    snprintf(custom, sizeof custom, "mlgoc.%s", get_string(op, "operator_name"));
  else if (starts_with(name_of(op), "mlgoc."))
    return NULL;
  return bsearch(*custom ? custom : name_of(op), operators, COUNT_OF(operators), sizeof *operators,
                 compare_name);
}
