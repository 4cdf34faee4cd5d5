#include "ir/functions.h"

#include <mlgo/kernels/portable.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X1, X2, X3)                                                                      \
  X2(add_f32, IN_LANES, f, f, f)                X2(sub_f32, IN_LANES, f, f, f)                     \
  X2(mul_f32, IN_LANES, f, f, f)                X2(pow_f32, IN_LANES, f, f, f)                     \
  X2(max_f32, IN_LANES, f, f, f)                X2(min_f32, IN_LANES, f, f, f)                     \
  X2(max_number_f32, IN_LANES, f, f, f)         X2(min_number_f32, IN_LANES, f, f, f)              \
  X2(larger, IN_LANES, f, f, f)                 X2(smaller, IN_LANES, f, f, f)                     \
  X2(equal_f32, IN_LANES, i, f, f)              X2(greater_f32, IN_LANES, i, f, f)                 \
  X2(at_least_f32, IN_LANES, i, f, f)           X3(select_f32, IN_LANES, f, i, f, f)               \
  X1(abs_f32, IN_LANES, f, f)                   X1(negate_f32, IN_LANES, f, f)                     \
  X1(floor_f32, IN_LANES, f, f)                 X1(ceil_f32, IN_LANES, f, f)                       \
  X1(reciprocal_f32, IN_LANES, f, f)            X1(rsqrt_f32, IN_LANES, f, f)                      \
  X1(exp_f32, IN_LANES, f, f)                   X1(log_f32, IN_LANES, f, f)                        \
  X1(tanh_f32, IN_LANES, f, f)                  X1(sigmoid_f32, IN_LANES, f, f)                    \
  X1(erf_f32, IN_LANES, f, f)                   X1(canonical_f32, IN_LANES, f, f)                  \
  X2(div_f32, IN_LANES, f, f, f)                X1(sqrt_f32, IN_LANES, f, f)                       \
  X1(round_f32, IN_LANES, f, f)                 X1(round_away_f32, IN_LANES, f, f)                 \
  X1(whole_part_f32, IN_LANES, f, f)            X2(remainder_f32, SCALAR, f, f, f)                 \
  X1(fused_exp_f32, IN_LANES, f, f)             X1(fused_sigmoid_f32, IN_LANES, f, f)              \
  X1(fused_tanh_f32, IN_LANES, f, f)            X1(fused_erf_f32, IN_LANES, f, f)                  \
  X1(fused_decay_f32, IN_LANES, f, f)                                                              \
  X1(sin_f32, SCALAR, f, f)                     X1(cos_f32, SCALAR, f, f)                          \
                                                                                                   \
  X2(add_i32, IN_LANES, i, i, i)                X2(add_i64, SCALAR, l, l, l)                       \
  X2(sub_i32, IN_LANES, i, i, i)                X2(sub_i64, SCALAR, l, l, l)                       \
  X2(mul_i32, IN_LANES, i, i, i)                X2(mul_i64, SCALAR, l, l, l)                       \
  X2(div_i32, SCALAR, i, i, i)                  X2(div_i64, SCALAR, l, l, l)                       \
  X2(and_i32, IN_LANES, i, i, i)                X2(and_i64, SCALAR, l, l, l)                       \
  X2(or_i32, IN_LANES, i, i, i)                 X2(or_i64, SCALAR, l, l, l)                        \
  X2(xor_i32, IN_LANES, i, i, i)                X2(xor_i64, SCALAR, l, l, l)                       \
  X2(max_i32, IN_LANES, i, i, i)                X2(max_i64, SCALAR, l, l, l)                       \
  X2(min_i32, IN_LANES, i, i, i)                X2(min_i64, SCALAR, l, l, l)                       \
  X2(equal_i32, IN_LANES, i, i, i)              X2(equal_i64, SCALAR, i, l, l)                     \
  X2(greater_i32, IN_LANES, i, i, i)            X2(greater_i64, SCALAR, i, l, l)                   \
  X2(at_least_i32, IN_LANES, i, i, i)           X2(at_least_i64, SCALAR, i, l, l)                  \
  X3(select_i32, IN_LANES, i, i, i, i)          X3(select_i64, SCALAR, l, i, l, l)                 \
  X2(shift_left_i32, IN_LANES, i, i, i)         X2(shift_left_i64, SCALAR, l, l, l)                \
  X2(shift_right_i32, IN_LANES, i, i, i)        X2(shift_right_i64, SCALAR, l, l, l)               \
  X2(shift_right_round_i32, IN_LANES, i, i, i)  X2(shift_right_round_i64, SCALAR, l, l, l)         \
  X2(shift_right_logical_i32, IN_LANES, i, i, i) X2(shift_right_logical_i64, SCALAR, l, l, l)      \
  X1(abs_i32, IN_LANES, i, i)                   X1(abs_i64, SCALAR, l, l)                          \
  X1(clz_i32, IN_LANES, i, i)                   X1(clz_i64, SCALAR, l, l)                          \
  X2(high_product_i32, IN_LANES, i, i, i)       X2(rounded_product_i32, IN_LANES, i, i, i)         \
  X3(scale_i32, IN_LANES, i, i, i, i)           X3(scale_i64, SCALAR, l, l, l, l)                  \
  X3(scale_twice_i32, IN_LANES, i, i, i, i)     X3(offset_i64, SCALAR, i, l, l, i)                 \
                                                                                                   \
  X1(keep_i32, IN_LANES, i, i)                  X1(i64_from_i32, SCALAR, l, i)                     \
  X1(wrap_i8, IN_LANES, i, i)                   X1(wrap_i16, IN_LANES, i, i)                       \
  X1(wrap_i32, SCALAR, i, l)                    X1(saturate_i32, SCALAR, i, l)                     \
  X1(f32_from_i32, IN_LANES, f, i)              X1(i32_from_f32, IN_LANES, i, f)                   \
  X1(f32_from_i64, SCALAR, f, l)                X1(i64_from_f32, SCALAR, l, f)                     \
  X1(f32_from_f16, IN_LANES, f, i)              X1(f16_from_f32, IN_LANES, i, f)                   \
  X1(f32_from_bf16, IN_LANES, f, i)             X1(bf16_from_f32, IN_LANES, i, f)                  \
  X1(odd_f32_from_i64, SCALAR, f, l)            X1(truncate, IN_LANES, i, f)                       \
                                                                                                   \
  X1(f32_from_f64, SCALAR, f, l)                X1(f64_from_f32, SCALAR, l, f)                     \
  X1(i64_from_f64, SCALAR, l, l)                X1(f64_from_i64, SCALAR, l, l)                     \
  X1(odd_f32_from_f64, SCALAR, f, l)            X1(whole_part_f64, SCALAR, l, l)                   \
  X1(canonical_f64, SCALAR, l, l)               X1(small_i32_from_f32, IN_LANES, i, f)             \
  X1(bits, IN_LANES, i, f)                      X1(from_bits, IN_LANES, f, i)
// clang-format on

#define FROM_f(scalar) (scalar).f
#define FROM_i(scalar) (int32_t)(scalar).i
#define FROM_l(scalar) (scalar).i
#define FIELD_f f
#define FIELD_i i
#define FIELD_l i

#define EVALUATOR(name, to, ...)                                                                   \
  static Scalar evaluate_##name(const Scalar *x) {                                                 \
    Scalar value = {0};                                                                            \
    value.FIELD_##to = mlgo_##name(__VA_ARGS__);                                                   \
    return value;                                                                                  \
  }
#define EVALUATOR1(name, width, to, a) EVALUATOR(name, to, FROM_##a(x[0]))
#define EVALUATOR2(name, width, to, a, b) EVALUATOR(name, to, FROM_##a(x[0]), FROM_##b(x[1]))
#define EVALUATOR3(name, width, to, a, b, c)                                                       \
  EVALUATOR(name, to, FROM_##a(x[0]), FROM_##b(x[1]), FROM_##c(x[2]))
FUNCTIONS(EVALUATOR1, EVALUATOR2, EVALUATOR3)

#define ROW1(name, width, to, a) {#name, #to #a, width, evaluate_##name},
#define ROW2(name, width, to, a, b) {#name, #to #a #b, width, evaluate_##name},
#define ROW3(name, width, to, a, b, c) {#name, #to #a #b #c, width, evaluate_##name},

const Function elementwise_functions[] = {{"lookup_i1", "iit", IN_LANES, NULL},
                                          {"lookup_i8", "iit", IN_LANES, NULL},
                                          {"lookup_i16", "iit", IN_LANES, NULL},
                                          {"lookup_i32", "iit", IN_LANES, NULL},
                                          {"lookup_f32", "fit", IN_LANES, NULL},
                                          {"lookup_i64", "lit", SCALAR, NULL},
                                          {"search_f32", "ifti", SCALAR_IN_PATHS, NULL},
                                          {"search_i32", "iiti", SCALAR_IN_PATHS, NULL},
                                          {"table_i8", "iit", IN_LANES, NULL},
                                          {"search_i64", "ilti", SCALAR, NULL},
                                          FUNCTIONS(ROW1, ROW2, ROW3){0}};

const Function *function_named(const char *name) {
  for (size_t i = 0; elementwise_functions[i].name; i++)
    if (elementwise_functions[i].name[0] == name[0] &&
        same_text(elementwise_functions[i].name, name))
      return &elementwise_functions[i];
  return NULL;
}

const Function *function_of(MlirOperation op) {
  const char *name = name_of(op);
  return starts_with(name, "mlgo.") ? function_named(name + strlen("mlgo.")) : NULL;
}

bool fuses(const Function *function) {
  return starts_with(function->name, "fused_");
}

int arity(const Function *function) {
  return (int)strlen(function->signature) - 1;
}

bool is_table_operand(const Function *function, int index) {
  return function->signature[index + 1] == 't';
}
