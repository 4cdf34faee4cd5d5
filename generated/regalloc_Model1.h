/* The model regalloc_Model1, compiled by mlgoc 0.2.0. Do not edit.

   inputs
     mask                                     1 x 33 x i64
     use_def_density                          1 x 33 x f32

   outputs
     index_to_evict                           1 x i64

   constants: 0 bytes
   scratch: 140 bytes
   peak of live tensors: 136 bytes */
#ifndef MLGO_regalloc_Model1_A0F75769440DE555
#define MLGO_regalloc_Model1_A0F75769440DE555

#ifdef __cplusplus
#include <cstdint>
#include <cstring>
#else
#include <stddef.h>
#include <stdint.h>
#endif

#if INTPTR_MAX < 264
#error "This model is too large for the target's address space."
#endif

/* The types of <mlgo/model.h>. In C++ this may be inside a namespace, so they are not shared. */
#ifndef MLGO_MODEL_TYPES
#ifdef __cplusplus
#define regalloc_Model1_mlgo_scope regalloc_Model1_mlgo_types::
namespace regalloc_Model1_mlgo_types {
#else
#define MLGO_MODEL_TYPES
#endif
typedef struct mlgo_tensor {
  const char *name; /* as written in the model */
  const char *type; /* as MLIR spells it: "i1", "i8", "ui8", "i64", "f16", "f32", ... */
  int rank;
  const int64_t *shape;
  size_t offset; /* bytes from the start of the instance */
  size_t size;   /* bytes */
} mlgo_tensor;

typedef struct mlgo_model {
  const char *name;
  size_t size; /* bytes of one instance */
  int input_count;
  const mlgo_tensor *inputs;
  int output_count;
  const mlgo_tensor *outputs;
  void (*init)(void *instance);
  void (*run)(void *instance);
} mlgo_model;
#ifdef __cplusplus
}
#endif
#endif
#ifndef regalloc_Model1_mlgo_scope
#define regalloc_Model1_mlgo_scope
#endif
typedef regalloc_Model1_mlgo_scope mlgo_tensor regalloc_Model1_mlgo_tensor;
typedef regalloc_Model1_mlgo_scope mlgo_model regalloc_Model1_mlgo_model;
#undef regalloc_Model1_mlgo_scope
#ifndef MLGO_MODEL_DETAILS
#ifdef __cplusplus
#define regalloc_Model1_mlgo_scope regalloc_Model1_mlgo_types::
namespace regalloc_Model1_mlgo_types {
#else
#define MLGO_MODEL_DETAILS
#endif
typedef struct mlgo_tensor_details {
  size_t scale_count; /* 0 if it is not quantized, 1 for the whole tensor, or the size of `axis` */
  const float *scales;
  const int32_t *zero_points;
  int axis;
  int ties_to_even; /* how a float is rounded; if 0, ties go away from zero */
  int open_axis;    /* the one that counts rows, or -1 */
} mlgo_tensor_details;

typedef struct mlgo_details {
  int64_t max_rows; /* 0 if no dimension is open, and `run_rows` is then null */
  int (*run_rows)(void *instance, size_t rows);
  int overwrites_inputs;
  const mlgo_tensor_details *inputs, *outputs;
} mlgo_details;

/* Null for a header of version 0.1. The entry that ends a header's tensors leads to them. */
#if defined(__GNUC__) || defined(__clang__)
__attribute__((unused))
#endif
static inline const mlgo_details *mlgo_details_of(const mlgo_model *model) {
  const mlgo_tensor *end = model->outputs + model->output_count;
  return (const mlgo_details *)(end->size ? (const void *)end->shape : (const void *)0);
}
#ifdef __cplusplus
}
#endif
#endif
#ifndef regalloc_Model1_mlgo_scope
#define regalloc_Model1_mlgo_scope
#endif
typedef regalloc_Model1_mlgo_scope mlgo_tensor_details regalloc_Model1_mlgo_tensor_details;
typedef regalloc_Model1_mlgo_scope mlgo_details regalloc_Model1_mlgo_details;
#undef regalloc_Model1_mlgo_scope

/* One instance of the model. Tensors are flat, in row-major order. */
typedef struct regalloc_Model1_t {
  struct {
    int64_t mask[33];
    float use_def_density[33];
  } in;
  struct {
    int64_t index_to_evict[1];
  } out;
  /* The rest is private. */
  char scratch[203];
  char isa[1];
} regalloc_Model1_t;

/* Zeroes the inputs, and sets the initial state. */
static inline void regalloc_Model1_init(regalloc_Model1_t *instance);
/* Computes `out` from `in`, and leaves `in` as it was. */
static inline void regalloc_Model1_run(regalloc_Model1_t *instance);
/* Find a tensor by its name in the model. NULL if there is none. */
static inline void *regalloc_Model1_input(regalloc_Model1_t *instance, const char *name);
static inline void *regalloc_Model1_output(regalloc_Model1_t *instance, const char *name);
/* Every tensor's name, type, shape and offset. */
static inline const regalloc_Model1_mlgo_model *regalloc_Model1_describe(void);

#ifdef __cplusplus
extern "C++" {
/* The model as LLVM's runner expects it. A string is a std::string, or anything with c_str(). */
class regalloc_Model1 {
public:
  /* Stands in for a map from an input's name to its address, and so holds the instance. */
  struct MlgoInputs {
    struct Entry {
      char *second;
      const Entry *operator->() const { return this; }
      bool operator==(const Entry &other) const { return second == other.second; }
      bool operator!=(const Entry &other) const { return second != other.second; }
    };
    Entry find(const char *name) { return Entry{static_cast<char *>(regalloc_Model1_input(&instance, name))}; }
    template <class MlgoString> Entry find(const MlgoString &name) { return find(name.c_str()); }
    Entry find(char *name) { return find(static_cast<const char *>(name)); }
    Entry end() const { return Entry{nullptr}; }
    regalloc_Model1_t instance;
  } reflectionMap;

  regalloc_Model1() { regalloc_Model1_init(&reflectionMap.instance); }
  template <class MlgoString> char *getBufferForName(const MlgoString &name) {
    return reflectionMap.find(name).second;
  }
  int64_t operator()() {
    regalloc_Model1_run(&reflectionMap.instance);
    return reflectionMap.instance.out.index_to_evict[0];
  }
};
}
#endif

/* The rest of this file is the implementation. */

/* In a file where MLGO_LINK_regalloc_Model1 is 1, the model is not compiled, but called in the file where
   that is 2. A macro that changes the model's code keeps it here. */
#if defined(MLGO_LINK_regalloc_Model1) && !defined(MLGO_TRACE) && !defined(MLGO_ISA) && !defined(MLGO_WEIGHTS_SECTION) && !defined(MLGO_WEIGHTS_ALIGNMENT)
#define regalloc_Model1_mlgo_link MLGO_LINK_regalloc_Model1
#ifdef __cplusplus
extern "C" {
#endif
void MLGO_regalloc_Model1_A0F75769440DE555_init(regalloc_Model1_t *instance);
void MLGO_regalloc_Model1_A0F75769440DE555_run(regalloc_Model1_t *instance);
void *MLGO_regalloc_Model1_A0F75769440DE555_input(regalloc_Model1_t *instance, const char *name);
void *MLGO_regalloc_Model1_A0F75769440DE555_output(regalloc_Model1_t *instance, const char *name);
const regalloc_Model1_mlgo_model *MLGO_regalloc_Model1_A0F75769440DE555_describe(void);
#ifdef __cplusplus
}
#endif
#else
#define regalloc_Model1_mlgo_link 0
#endif
#if regalloc_Model1_mlgo_link == 1
#define regalloc_Model1_mlgo_linkage static inline __attribute__((unused))
regalloc_Model1_mlgo_linkage void regalloc_Model1_init(regalloc_Model1_t *instance) { MLGO_regalloc_Model1_A0F75769440DE555_init(instance); }
regalloc_Model1_mlgo_linkage void regalloc_Model1_run(regalloc_Model1_t *instance) { MLGO_regalloc_Model1_A0F75769440DE555_run(instance); }
regalloc_Model1_mlgo_linkage void *regalloc_Model1_input(regalloc_Model1_t *instance, const char *name) { return MLGO_regalloc_Model1_A0F75769440DE555_input(instance, name); }
regalloc_Model1_mlgo_linkage void *regalloc_Model1_output(regalloc_Model1_t *instance, const char *name) { return MLGO_regalloc_Model1_A0F75769440DE555_output(instance, name); }
regalloc_Model1_mlgo_linkage const regalloc_Model1_mlgo_model *regalloc_Model1_describe(void) { return MLGO_regalloc_Model1_A0F75769440DE555_describe(); }
#else

/* Below -O2, or with a sanitizer, clang cannot unroll all that the kernels ask it to. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

/* The model needs IEEE arithmetic, whatever the flags of the file that includes it. */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||                               \
    defined(__NO_SIGNED_ZEROS__) || defined(_M_FP_FAST)
#if defined(__clang__) ? !(defined(__x86_64__) ? __clang_major__ >= 14                             \
                                               : defined(__aarch64__) && __clang_major__ >= 17)    \
                       : !defined(__GNUC__) || __GNUC__ < 12
#error "This model needs IEEE arithmetic. Compile the file that includes it with -fno-fast-math."
#elif !defined(__clang__)
#define regalloc_Model1_mlgo_pushed_options
/* pop_options brings back the flags, but not their macros, by which the next header must tell. */
#pragma push_macro("__FAST_MATH__")
#pragma push_macro("__FINITE_MATH_ONLY__")
#pragma push_macro("__ASSOCIATIVE_MATH__")
#pragma push_macro("__RECIPROCAL_MATH__")
#pragma push_macro("__NO_SIGNED_ZEROS__")
#pragma GCC push_options
#pragma GCC optimize("no-fast-math", "no-unsafe-math-optimizations", "no-finite-math-only",        \
                     "no-associative-math", "no-reciprocal-math", "signed-zeros")
#endif
#endif
#if defined(__clang__) && __clang_major__ >= 11
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma float_control(precise, on, push)
#if __has_warning("-Wnan-infinity-disabled")
#pragma clang diagnostic error "-Wnan-infinity-disabled"
#endif
#endif

/* On some targets clang ignores that pragma, and most of its flags define no macro. They show in
   what the optimiser thinks it knows of an arbitrary float. This leaves no code. */
#if defined(__clang__) && __clang_major__ >= 14
void regalloc_Model1_mlgo_needs_ieee(void) __attribute__((error("This model needs IEEE arithmetic. Compile the file that includes it with -fno-fast-math.")));
static inline void regalloc_Model1_mlgo_check_flags(void) {
  int32_t bits;
#if __SIZEOF_POINTER__ >= 4
  __asm__("" : "=r"(bits));
#else
  __asm__("" : "=m"(bits));
#endif
  const float x = __builtin_bit_cast(float, bits);
  const int32_t signed_zeros = __builtin_bit_cast(int32_t, x + 0.0f) ^ bits;
  const int32_t division = __builtin_bit_cast(int32_t, x / 3.0f) ^ __builtin_bit_cast(int32_t, x * (1 / 3.0f));
  const int nans = __builtin_isnan(x), infinities = __builtin_isinf(x);
  if (__builtin_constant_p(signed_zeros) || __builtin_constant_p(division) ||
      __builtin_constant_p(nans) || __builtin_constant_p(infinities))
    regalloc_Model1_mlgo_needs_ieee();
}
#else
static inline void regalloc_Model1_mlgo_check_flags(void) {}
#endif

#define regalloc_Model1_mlgo_small 0

/* clang-cl has GNU C's extensions, but does not say so. */
#if defined(__GNUC__) || defined(__clang__)
#define regalloc_Model1_mlgo_gnu 1
#else
#define regalloc_Model1_mlgo_gnu 0
#endif

#ifndef regalloc_Model1_mlgo_small
#define regalloc_Model1_mlgo_small 0
#endif

/* Under its address sanitizer, gcc would take minutes over the inlined kernels. */
#if regalloc_Model1_mlgo_gnu && defined(__OPTIMIZE__) && (defined(__clang__) || !defined(__SANITIZE_ADDRESS__))
#define regalloc_Model1_mlgo_optimized 1
#else
#define regalloc_Model1_mlgo_optimized 0
#endif

#define regalloc_Model1_mlgo_specialize (regalloc_Model1_mlgo_optimized && !regalloc_Model1_mlgo_small)

/* On x86, gcc's -ffast-math also changes how floats are compared, and no pragma undoes that. */
#if defined(__GNUC__) && !defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
#define regalloc_Model1_mlgo_attributes unused, target("ieee-fp")
#define regalloc_Model1_mlgo_target(features) __attribute__((target(features ",ieee-fp")))
#else
#define regalloc_Model1_mlgo_attributes unused
#define regalloc_Model1_mlgo_target(features) __attribute__((target(features)))
#endif

#if regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_sometimes static inline __attribute__((regalloc_Model1_mlgo_attributes))
#else
#define regalloc_Model1_mlgo_sometimes static inline
#endif

/* Shapes reach a kernel as constants, so a kernel is fast only once it is inlined and unrolled. */
#if regalloc_Model1_mlgo_optimized
#define regalloc_Model1_mlgo_always regalloc_Model1_mlgo_sometimes __attribute__((always_inline))
#else
#define regalloc_Model1_mlgo_always regalloc_Model1_mlgo_sometimes
#endif

/* The same, unless size comes first. */
#if regalloc_Model1_mlgo_specialize
#define regalloc_Model1_mlgo_function regalloc_Model1_mlgo_always
#else
#define regalloc_Model1_mlgo_function regalloc_Model1_mlgo_sometimes
#endif

/* A routine does one step of a model. They stay apart, which keeps stack frames small and compile
   time linear. */
#if regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_routine static __attribute__((noinline, regalloc_Model1_mlgo_attributes))
#else
#define regalloc_Model1_mlgo_routine static
#endif

#if regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_api static inline __attribute__((unused))
#else
#define regalloc_Model1_mlgo_api static inline
#endif

/* clang 22 miscompiles an AVX-512 select that it merges into a vpternlog with the bit logic before
   it (llvm-project issue 157929), so where it may use that, a select's operands are kept opaque. */
#if !defined(__clang__)
#define regalloc_Model1_mlgo_clang_avx512(lanes) 0
#elif defined(__AVX512F__)
#define regalloc_Model1_mlgo_clang_avx512(lanes) 1
#else
#define regalloc_Model1_mlgo_clang_avx512(lanes) ((lanes) == 16)
#endif

/* Scratch bytes hold tensors of one type after another. */
#if regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_may_alias __attribute__((may_alias))
#else
#define regalloc_Model1_mlgo_may_alias
#endif

typedef int8_t regalloc_Model1_mlgo_i8 regalloc_Model1_mlgo_may_alias;

typedef int16_t regalloc_Model1_mlgo_i16 regalloc_Model1_mlgo_may_alias;

typedef int32_t regalloc_Model1_mlgo_i32 regalloc_Model1_mlgo_may_alias;

typedef int64_t regalloc_Model1_mlgo_i64 regalloc_Model1_mlgo_may_alias;

typedef float regalloc_Model1_mlgo_f32 regalloc_Model1_mlgo_may_alias;

/* At least 32 bits, since arithmetic on shapes goes beyond the size of any object. */
#if INTPTR_MAX < INT32_MAX
typedef int32_t regalloc_Model1_mlgo_index;
#else
typedef intptr_t regalloc_Model1_mlgo_index;
#endif

enum { regalloc_Model1_mlgo_type_i1, regalloc_Model1_mlgo_type_i8, regalloc_Model1_mlgo_type_i16, regalloc_Model1_mlgo_type_i32, regalloc_Model1_mlgo_type_i64, regalloc_Model1_mlgo_type_f32 };

/* Keeps a loop from becoming a call of memcpy or memset. */
#if regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_keep_loop() __asm__ volatile("")
#else
#define regalloc_Model1_mlgo_keep_loop() ((void)0)
#endif

/* Starts a routine. gcc may rewrite a strided loop's addresses to count from a null pointer, then
   take the stores after them for unreachable, and drop the routine's call. */
#if regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_keep_routine() __asm__ volatile("" : : : "memory")
#else
#define regalloc_Model1_mlgo_keep_routine() ((void)0)
#endif

/* The most bytes that one load and store can move, at any alignment. */
#if regalloc_Model1_mlgo_gnu && (defined(__x86_64__) || defined(__aarch64__) || defined(__s390x__))
#define regalloc_Model1_mlgo_widest_move 16
#elif regalloc_Model1_mlgo_gnu && (defined(__i386__) || defined(__wasm__) || defined(__ARM_FEATURE_UNALIGNED))
#define regalloc_Model1_mlgo_widest_move 4
#else
#define regalloc_Model1_mlgo_widest_move 1
#endif

regalloc_Model1_mlgo_always void regalloc_Model1_mlgo_copy(void *to, const void *from, regalloc_Model1_mlgo_index bytes) {
  char *target = (char *)to;
  const char *source = (const char *)from;
#if regalloc_Model1_mlgo_widest_move == 1
  for (regalloc_Model1_mlgo_index i = 0; i < bytes; i++) {
    target[i] = source[i];
    regalloc_Model1_mlgo_keep_loop();
  }
#else
  for (regalloc_Model1_mlgo_index i = 0; i < (bytes & -regalloc_Model1_mlgo_widest_move); i += regalloc_Model1_mlgo_widest_move) {
    __builtin_memcpy(target + i, source + i, regalloc_Model1_mlgo_widest_move);
    regalloc_Model1_mlgo_keep_loop();
  }
#if regalloc_Model1_mlgo_widest_move == 16
  if (bytes & 8)
    __builtin_memcpy(target + (bytes & -16), source + (bytes & -16), 8);
  if (bytes & 4)
    __builtin_memcpy(target + (bytes & -8), source + (bytes & -8), 4);
#endif
  if (bytes & 2)
    __builtin_memcpy(target + (bytes & -4), source + (bytes & -4), 2);
  if (bytes & 1)
    target[bytes - 1] = source[bytes - 1];
#endif
}

#define regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_always

enum { regalloc_Model1_mlgo_lanes = 1 };

typedef float regalloc_Model1_mlgo_vf;

typedef int32_t regalloc_Model1_mlgo_vi;

#define regalloc_Model1_mlgo_mask(comparison) (-(regalloc_Model1_mlgo_vi)(comparison))

/* Hides a value from the optimiser, so that it is rounded to float and never fused. */
#if !regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_settle(x) ((x) = *(volatile float *)&(x))
#elif defined(__SSE2_MATH__)
#define regalloc_Model1_mlgo_settle(x) __asm__("" : "+x"(x))
#elif defined(__aarch64__)
#define regalloc_Model1_mlgo_settle(x) __asm__("" : "+w"(x))
#elif defined(__arm__) && defined(__ARM_FP)
#define regalloc_Model1_mlgo_settle(x) __asm__("" : "+t"(x))
#elif defined(__clang__) && __SIZEOF_POINTER__ >= 4
#define regalloc_Model1_mlgo_settle(x) __asm__("" : "+r"(x))
#else
#define regalloc_Model1_mlgo_settle(x) __asm__("" : "+m"(x))
#endif

#ifdef __clang__
#define regalloc_Model1_mlgo_conceal(bits) regalloc_Model1_mlgo_settle(bits)
#else
#define regalloc_Model1_mlgo_conceal(bits) ((void)0)
#endif

typedef union {
  regalloc_Model1_mlgo_vf number;
  regalloc_Model1_mlgo_vi bits;
} regalloc_Model1_mlgo_pun;

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_bits(regalloc_Model1_mlgo_vf x) {
  regalloc_Model1_mlgo_pun pun;
  pun.number = x;
  regalloc_Model1_mlgo_conceal(pun.bits);
  return pun.bits;
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vf regalloc_Model1_mlgo_from_bits(regalloc_Model1_mlgo_vi bits) {
  regalloc_Model1_mlgo_pun pun;
  regalloc_Model1_mlgo_conceal(bits);
  pun.bits = bits;
  return pun.number;
}

/* A macro, since a function's result would again be taken for finite. */
#if defined(__clang__) && __clang_major__ >= 9
#define regalloc_Model1_mlgo_forget(x) ((x) = __builtin_bit_cast(regalloc_Model1_mlgo_vf, regalloc_Model1_mlgo_bits(x)))
#else
#define regalloc_Model1_mlgo_forget(x) ((void)0)
#endif

/* C's operators on floats, each with Arm's name for it. Helium's float instructions flush
   subnormals, and compilers vectorise with them all the same, so there the scalar ones are spelled
   out. Despite any pragma, clang would take x + 0 for x if it saw the zero. */
#if regalloc_Model1_mlgo_gnu && defined(__ARM_FEATURE_MVE) && (__ARM_FEATURE_MVE & 2)
#define regalloc_Model1_mlgo_operate(a, operator, name, b)                                                         \
  __extension__({                                                                                  \
    float result;                                                                                  \
    __asm__("v" name ".f32 %0, %1, %2" : "=t"(result) : "t"(a), "t"(b));                           \
    result;                                                                                        \
  })
#define regalloc_Model1_mlgo_compare(a, operator, name, b)                                                         \
  __extension__({                                                                                  \
    int32_t holds;                                                                                 \
    __asm__("vcmp.f32 %1, %2\n\tvmrs APSR_nzcv, fpscr\n\tcset %0, " name                           \
            : "=r"(holds)                                                                          \
            : "t"(a), "t"(b)                                                                       \
            : "cc");                                                                               \
    holds;                                                                                         \
  })
#else
#define regalloc_Model1_mlgo_operate(a, operator, name, b) (regalloc_Model1_mlgo_forget(a), regalloc_Model1_mlgo_forget(b), (a) operator(b))
#define regalloc_Model1_mlgo_compare(a, operator, name, b) ((a) operator(b))
#endif

/* Rounds a sum or quotient on machines that would keep more bits, such as the x87. */
regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vf regalloc_Model1_mlgo_rounded(regalloc_Model1_mlgo_vf x) {
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)
  regalloc_Model1_mlgo_settle(x);
#endif
  return x;
}

/* Loads and stores touch `n` elements, at most one for each lane. Other lanes load as zero. */
regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_load_i8(const void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n) {
  (void)n;
  return ((const regalloc_Model1_mlgo_i8 *)p)[i];
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_load_i16(const void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n) {
  (void)n;
  return ((const regalloc_Model1_mlgo_i16 *)p)[i];
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_load_i32(const void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n) {
  (void)n;
  return ((const regalloc_Model1_mlgo_i32 *)p)[i];
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vf regalloc_Model1_mlgo_load_f32(const void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n) {
  (void)n;
  return ((const regalloc_Model1_mlgo_f32 *)p)[i];
}

regalloc_Model1_mlgo_inline void regalloc_Model1_mlgo_store_i32(void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n, regalloc_Model1_mlgo_vi v) {
  (void)n;
  ((regalloc_Model1_mlgo_i32 *)p)[i] = v;
}

regalloc_Model1_mlgo_inline void regalloc_Model1_mlgo_store_f32(void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n, regalloc_Model1_mlgo_vf v) {
  (void)n;
  ((regalloc_Model1_mlgo_f32 *)p)[i] = v;
}

/* Keeps a compiler from turning vector work into scalar work. */
regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_opaque(regalloc_Model1_mlgo_vi v) {
#if regalloc_Model1_mlgo_clang_avx512(1)
  __asm__("" : "+r"(v));
#endif
  return v;
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vf regalloc_Model1_mlgo_smaller(regalloc_Model1_mlgo_vf a, regalloc_Model1_mlgo_vf b) {
  regalloc_Model1_mlgo_forget(a), regalloc_Model1_mlgo_forget(b);
  if (regalloc_Model1_mlgo_compare(b, >, "gt", a))
    return a;
  return b;
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_select_i32(regalloc_Model1_mlgo_vi mask, regalloc_Model1_mlgo_vi a, regalloc_Model1_mlgo_vi b) {
  if (regalloc_Model1_mlgo_clang_avx512(regalloc_Model1_mlgo_lanes)) {
    a = regalloc_Model1_mlgo_opaque(a);
    b = regalloc_Model1_mlgo_opaque(b);
  }
  return (mask & a) | (~mask & b);
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vf regalloc_Model1_mlgo_sub_f32(regalloc_Model1_mlgo_vf a, regalloc_Model1_mlgo_vf b) {
  return regalloc_Model1_mlgo_rounded(regalloc_Model1_mlgo_operate(a, -, "sub", b));
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_is_nan(regalloc_Model1_mlgo_vf a) {
  regalloc_Model1_mlgo_forget(a);
  const regalloc_Model1_mlgo_vf same = a;
  return ~regalloc_Model1_mlgo_mask(regalloc_Model1_mlgo_compare(a, ==, "eq", same));
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vf regalloc_Model1_mlgo_select_f32(regalloc_Model1_mlgo_vi mask, regalloc_Model1_mlgo_vf a, regalloc_Model1_mlgo_vf b) {
  return regalloc_Model1_mlgo_from_bits(regalloc_Model1_mlgo_select_i32(mask, regalloc_Model1_mlgo_bits(a), regalloc_Model1_mlgo_bits(b)));
}

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vf regalloc_Model1_mlgo_min_number_f32(regalloc_Model1_mlgo_vf a, regalloc_Model1_mlgo_vf b) {
  return regalloc_Model1_mlgo_select_f32(regalloc_Model1_mlgo_is_nan(b), a, regalloc_Model1_mlgo_smaller(a, b));
}

enum {
  regalloc_Model1_mlgo_sum,
  regalloc_Model1_mlgo_product,
  regalloc_Model1_mlgo_maximum,
  regalloc_Model1_mlgo_minimum,
  regalloc_Model1_mlgo_maximum_number, /* these two pass over NaN */
  regalloc_Model1_mlgo_minimum_number
};

/* The input is [outer][length][inner], and the middle axis goes. */
typedef struct {
  const void *input;
  void *output;
  int type, combiner;
  regalloc_Model1_mlgo_index outer, length, inner;
  regalloc_Model1_mlgo_index count; /* for the kernels that leave several elements of it */
} regalloc_Model1_mlgo_reduction;

regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_load_i1(const void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n) {
  return regalloc_Model1_mlgo_mask(regalloc_Model1_mlgo_load_i8(p, i, n) != 0);
}

/* Any type of up to 32 bits. A float comes and goes as its bits. */
regalloc_Model1_mlgo_inline regalloc_Model1_mlgo_vi regalloc_Model1_mlgo_load(int type, const void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n) {
  return type == regalloc_Model1_mlgo_type_i1    ? regalloc_Model1_mlgo_load_i1(p, i, n)
         : type == regalloc_Model1_mlgo_type_i8  ? regalloc_Model1_mlgo_load_i8(p, i, n)
         : type == regalloc_Model1_mlgo_type_i16 ? regalloc_Model1_mlgo_load_i16(p, i, n)
                                 : regalloc_Model1_mlgo_load_i32(p, i, n);
}

#if regalloc_Model1_mlgo_gnu
#define regalloc_Model1_mlgo_offset_of(type, member) __builtin_offsetof(type, member)
#else
#define regalloc_Model1_mlgo_offset_of(type, member) ((size_t)(uintptr_t)&((type *)0)->member)
#endif

/* Repeats a pattern of `size` bytes. The last repeat may be cut short. */
regalloc_Model1_mlgo_function void regalloc_Model1_mlgo_fill(void *memory, regalloc_Model1_mlgo_index bytes, const void *pattern, regalloc_Model1_mlgo_index size) {
  for (regalloc_Model1_mlgo_index i = 0; i < bytes / size * size; i += size) {
    regalloc_Model1_mlgo_copy((char *)memory + i, pattern, size);
    regalloc_Model1_mlgo_keep_loop();
  }
  regalloc_Model1_mlgo_copy((char *)memory + bytes / size * size, pattern, bytes % size);
}

regalloc_Model1_mlgo_function void regalloc_Model1_mlgo_clear(void *memory, size_t bytes) {
  static const uint64_t zeros[2] = {0, 0};
  regalloc_Model1_mlgo_fill(memory, (regalloc_Model1_mlgo_index)bytes, zeros, 16);
}

/* A specialised kernel's arguments must dissolve into constants early, which memset prevents. */
#if regalloc_Model1_mlgo_optimized && defined(__cplusplus)
#define regalloc_Model1_mlgo_clear_arguments(pointer) (*(pointer) = {})
#elif regalloc_Model1_mlgo_optimized
#define regalloc_Model1_mlgo_clear_arguments(pointer) (*(pointer) = (__typeof__(*(pointer))){0})
#else
#define regalloc_Model1_mlgo_clear_arguments(pointer) regalloc_Model1_mlgo_clear(pointer, sizeof *(pointer))
#endif

/* Where they do not dissolve, that would be a call of memset. */
#if regalloc_Model1_mlgo_small
#define regalloc_Model1_mlgo_clear_portable_arguments(pointer) regalloc_Model1_mlgo_clear(pointer, sizeof *(pointer))
#else
#define regalloc_Model1_mlgo_clear_portable_arguments regalloc_Model1_mlgo_clear_arguments
#endif

/* A program linked with -ffast-math flushes subnormals to zero. `mlgo_odd_modes` are the bits of
   the control register for that, and for rounding other than to nearest. */
#if regalloc_Model1_mlgo_gnu && defined(__SSE2__)
typedef uint32_t regalloc_Model1_mlgo_modes;
#define regalloc_Model1_mlgo_odd_modes 0xe040
#define regalloc_Model1_mlgo_get_modes(modes) __asm__ volatile("stmxcsr %0" : "=m"(modes))
#define regalloc_Model1_mlgo_set_modes(modes) __asm__ volatile("ldmxcsr %0" : : "m"(modes) : "memory")
#elif regalloc_Model1_mlgo_gnu && defined(__aarch64__) && defined(__ARM_FP)
typedef uintptr_t regalloc_Model1_mlgo_modes;
#define regalloc_Model1_mlgo_odd_modes 0x1c00000
#define regalloc_Model1_mlgo_get_modes(modes) __asm__ volatile("mrs %0, fpcr" : "=r"(modes))
#define regalloc_Model1_mlgo_set_modes(modes) __asm__ volatile("msr fpcr, %0" : : "r"(modes) : "memory")
#elif regalloc_Model1_mlgo_gnu && defined(__arm__) && defined(__ARM_FP)
typedef uintptr_t regalloc_Model1_mlgo_modes;
#define regalloc_Model1_mlgo_odd_modes 0x1c00000
#define regalloc_Model1_mlgo_get_modes(modes) __asm__ volatile("vmrs %0, fpscr" : "=r"(modes))
#define regalloc_Model1_mlgo_set_modes(modes) __asm__ volatile("vmsr fpscr, %0" : : "r"(modes) : "memory")
#else
typedef int regalloc_Model1_mlgo_modes;
#define regalloc_Model1_mlgo_odd_modes 0
#define regalloc_Model1_mlgo_get_modes(modes) ((void)0)
#define regalloc_Model1_mlgo_set_modes(modes) ((void)(modes))
#endif

/* Returns the caller's modes, for `restore_modes`. */
regalloc_Model1_mlgo_function regalloc_Model1_mlgo_modes regalloc_Model1_mlgo_use_ieee_modes(void) {
  regalloc_Model1_mlgo_modes callers = 0;
  regalloc_Model1_mlgo_get_modes(callers);
  if (callers & regalloc_Model1_mlgo_odd_modes) {
    const regalloc_Model1_mlgo_modes ieee = callers & ~(regalloc_Model1_mlgo_modes)regalloc_Model1_mlgo_odd_modes;
    regalloc_Model1_mlgo_set_modes(ieee);
  }
  return callers;
}

regalloc_Model1_mlgo_function void regalloc_Model1_mlgo_restore_modes(regalloc_Model1_mlgo_modes callers) {
  if (callers & regalloc_Model1_mlgo_odd_modes)
    regalloc_Model1_mlgo_set_modes(callers);
}

/* An instance may come from malloc, so scratch finds its own cache line. */
regalloc_Model1_mlgo_function char *regalloc_Model1_mlgo_align(void *memory, size_t alignment) {
  return (char *)memory + (0 - (uintptr_t)memory) % alignment;
}

regalloc_Model1_mlgo_function int regalloc_Model1_mlgo_same_text(const char *a, const char *b) {
  for (; *a && *a == *b; a++)
    b++;
  return *a == *b;
}

#define regalloc_Model1_mlgo_member(instance, member) ((char *)(instance)->member)

regalloc_Model1_mlgo_function int64_t regalloc_Model1_mlgo_load_i64(const void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n) {
  (void)n;
  return ((const regalloc_Model1_mlgo_i64 *)p)[i];
}

regalloc_Model1_mlgo_function void regalloc_Model1_mlgo_store_i64(void *p, regalloc_Model1_mlgo_index i, regalloc_Model1_mlgo_index n, int64_t v) {
  (void)n;
  ((regalloc_Model1_mlgo_i64 *)p)[i] = v;
}

regalloc_Model1_mlgo_function int64_t regalloc_Model1_mlgo_max_i64(int64_t a, int64_t b) {
  return a > b ? a : b;
}

regalloc_Model1_mlgo_function int32_t regalloc_Model1_mlgo_greater_i64(int64_t a, int64_t b) {
  return regalloc_Model1_mlgo_mask(a > b);
}

regalloc_Model1_mlgo_function int64_t regalloc_Model1_mlgo_i64_from_i32(int32_t a) {
  return a;
}

/* Where the axis that makes output element `out` starts. */
regalloc_Model1_mlgo_function regalloc_Model1_mlgo_index regalloc_Model1_mlgo_axis_start(const regalloc_Model1_mlgo_reduction *p, regalloc_Model1_mlgo_index out) {
  return out / p->inner * p->length * p->inner + out % p->inner;
}

/* An integer that orders as the element does. Zeros tie; NaN is first or last. */
regalloc_Model1_mlgo_function int32_t regalloc_Model1_mlgo_order_key(const regalloc_Model1_mlgo_reduction *p, regalloc_Model1_mlgo_index i) {
  const int32_t x = regalloc_Model1_mlgo_load(p->type, p->input, i, 1);
  if (p->type != regalloc_Model1_mlgo_type_f32)
    return x;
  const int32_t sign = x >> 31;
  return regalloc_Model1_mlgo_select_i32(regalloc_Model1_mlgo_is_nan(regalloc_Model1_mlgo_from_bits(x)),
                         p->combiner == regalloc_Model1_mlgo_maximum ? INT32_MAX : INT32_MIN,
                         ((x & INT32_MAX) ^ sign) - sign);
}

/* The first largest element. A key and its place share one word, so no branch can be missed. */
regalloc_Model1_mlgo_function void regalloc_Model1_mlgo_argmax(const regalloc_Model1_mlgo_reduction *p) {
  for (regalloc_Model1_mlgo_index out = 0; out < p->outer * p->inner; out++) {
    const regalloc_Model1_mlgo_index start = regalloc_Model1_mlgo_axis_start(p, out);
    int64_t best = INT64_MIN + INT32_MAX;
    for (regalloc_Model1_mlgo_index i = 0; i < p->length; i++)
      best = regalloc_Model1_mlgo_max_i64(best, regalloc_Model1_mlgo_order_key(p, start + i * p->inner) * ((int64_t)1 << 32) +
                                    (INT32_MAX - i));
    regalloc_Model1_mlgo_store_i32(p->output, out, 1, INT32_MAX - (int32_t)best);
  }
}


/* Define MLGO_TRACE(model, step, label, type, values, count) to be called as a run starts, as step
   0, and after each step, with the tensor that it wrote. */
#ifdef MLGO_TRACE
static const struct {
  const char *label, *type;
  int in_scratch;
  size_t offset, count;
} regalloc_Model1_mlgo_steps[] = {
    {"start", "i8", 1, 0, 0},
    {"loop 33: greater_i64 min_number_f32 sub_f32 select_f32", "f32", 1, 0, 33},
    {"argmax maximum 1x33x1", "i32", 1, 136, 1},
    {"loop 1: i64_from_i32", "i64", 0, regalloc_Model1_mlgo_offset_of(regalloc_Model1_t, out.index_to_evict), 1},
};

static inline void regalloc_Model1_mlgo_trace(regalloc_Model1_t *instance, char *scratch, int step) {
  const char *const model = "regalloc_Model1", *const label = regalloc_Model1_mlgo_steps[step].label;
  const char *const type = regalloc_Model1_mlgo_steps[step].type;
  const size_t count = regalloc_Model1_mlgo_steps[step].count;
  const void *const values = (regalloc_Model1_mlgo_steps[step].in_scratch ? scratch : (char *)instance) +
                             regalloc_Model1_mlgo_steps[step].offset;
  (void)model, (void)label, (void)type, (void)count, (void)values;
  MLGO_TRACE(model, step, label, type, values, count);
}
#else
#define regalloc_Model1_mlgo_trace(instance, scratch, step) ((void)(instance), (void)(scratch))
#endif

/* loop 33: greater_i64 min_number_f32 sub_f32 select_f32 */
regalloc_Model1_mlgo_routine void regalloc_Model1_mlgo_plain_step1_loop(const void* v1, const void* v2, void* v3) {
  regalloc_Model1_mlgo_keep_routine();
  for (intptr_t i4 = 0; i4 < 33; i4 += 1) {
    int64_t v5 = regalloc_Model1_mlgo_load_i64(v1, i4, 1);
    int32_t v6 = regalloc_Model1_mlgo_greater_i64(v5, 0);
    float v7 = regalloc_Model1_mlgo_load_f32(v2, i4, 1);
    float v8 = regalloc_Model1_mlgo_min_number_f32(v7, 1.0f);
    float v9 = regalloc_Model1_mlgo_sub_f32(1.0f, v8);
    float v10 = regalloc_Model1_mlgo_select_f32(v6, v9, -1.0f);
    regalloc_Model1_mlgo_store_f32(v3, i4, 1, v10);
  }
  return;
}

/* argmax maximum 1x33x1 */
regalloc_Model1_mlgo_routine void regalloc_Model1_mlgo_plain_step2_argmax(const void* v1, void* v2) {
  regalloc_Model1_mlgo_keep_routine();
  regalloc_Model1_mlgo_reduction v3;
  regalloc_Model1_mlgo_reduction* v4 = &v3;
  regalloc_Model1_mlgo_clear_portable_arguments(v4);
  v3.input = v1;
  v3.output = v2;
  v3.combiner = regalloc_Model1_mlgo_maximum;
  v3.inner = 1;
  v3.length = 33;
  v3.outer = 1;
  v3.type = regalloc_Model1_mlgo_type_f32;
  regalloc_Model1_mlgo_argmax(v4);
  return;
}

/* loop 1: i64_from_i32 */
regalloc_Model1_mlgo_routine void regalloc_Model1_mlgo_plain_step3_loop(const void* v1, void* v2) {
  regalloc_Model1_mlgo_keep_routine();
  int32_t v3 = regalloc_Model1_mlgo_load_i32(v1, 0, 1);
  int64_t v4 = regalloc_Model1_mlgo_i64_from_i32(v3);
  regalloc_Model1_mlgo_store_i64(v2, 0, 1, v4);
  return;
}

regalloc_Model1_mlgo_api void regalloc_Model1_mlgo_plain_run(regalloc_Model1_t* v1, char* v2) {
  regalloc_Model1_mlgo_trace(v1, v2, 0);
  char* v3 = regalloc_Model1_mlgo_member(v1, in.mask);
  char* v4 = regalloc_Model1_mlgo_member(v1, in.use_def_density);
  regalloc_Model1_mlgo_plain_step1_loop(v3, v4, v2);
  regalloc_Model1_mlgo_trace(v1, v2, 1);
  char* v5 = v2 + 136;
  regalloc_Model1_mlgo_plain_step2_argmax(v2, v5);
  regalloc_Model1_mlgo_trace(v1, v2, 2);
  char* v6 = v2 + 136;
  char* v7 = regalloc_Model1_mlgo_member(v1, out.index_to_evict);
  regalloc_Model1_mlgo_plain_step3_loop(v6, v7);
  regalloc_Model1_mlgo_trace(v1, v2, 3);
  return;
}

static inline void regalloc_Model1_mlgo_init_any(void *instance) {
  regalloc_Model1_init((regalloc_Model1_t *)instance);
}

static inline void regalloc_Model1_mlgo_run_any(void *instance) {
  regalloc_Model1_run((regalloc_Model1_t *)instance);
}

static const regalloc_Model1_mlgo_tensor_details regalloc_Model1_mlgo_of_tensors[] = {
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1}};

static const regalloc_Model1_mlgo_details regalloc_Model1_mlgo_of_model = {
    0, 0, 0, regalloc_Model1_mlgo_of_tensors, regalloc_Model1_mlgo_of_tensors + 2};

static const int64_t regalloc_Model1_mlgo_sizes[] = {1, 33, 1, 33, 1, 0};

static const regalloc_Model1_mlgo_tensor regalloc_Model1_mlgo_tensors[] = {
    {"mask", "i64", 2, regalloc_Model1_mlgo_sizes + 0, regalloc_Model1_mlgo_offset_of(regalloc_Model1_t, in.mask), 264},
    {"use_def_density", "f32", 2, regalloc_Model1_mlgo_sizes + 2, regalloc_Model1_mlgo_offset_of(regalloc_Model1_t, in.use_def_density), 132},
    {"index_to_evict", "i64", 1, regalloc_Model1_mlgo_sizes + 4, regalloc_Model1_mlgo_offset_of(regalloc_Model1_t, out.index_to_evict), 8},
    {0, 0, 0, &regalloc_Model1_mlgo_of_model.max_rows, 0, sizeof regalloc_Model1_mlgo_of_model}};

static const regalloc_Model1_mlgo_model regalloc_Model1_mlgo_descriptor = {
    "regalloc_Model1", sizeof(regalloc_Model1_t), 2, regalloc_Model1_mlgo_tensors, 1, regalloc_Model1_mlgo_tensors + 2,
    regalloc_Model1_mlgo_init_any, regalloc_Model1_mlgo_run_any};

static inline void *regalloc_Model1_mlgo_find(void *instance, const char *name, int first, int end) {
  for (int i = first; name && i < end; i++)
    if (regalloc_Model1_mlgo_same_text(regalloc_Model1_mlgo_tensors[i].name, name))
      return (char *)instance + regalloc_Model1_mlgo_tensors[i].offset;
  return 0;
}

regalloc_Model1_mlgo_api void regalloc_Model1_mlgo_init(regalloc_Model1_t* v1) {
  regalloc_Model1_mlgo_clear(v1, sizeof(regalloc_Model1_t));
  return;
}

regalloc_Model1_mlgo_api void regalloc_Model1_mlgo_run(regalloc_Model1_t* v1, char* v2) {
  char* v3 = regalloc_Model1_mlgo_align(v2, 64);
  regalloc_Model1_mlgo_check_flags();
  regalloc_Model1_mlgo_modes v4 = regalloc_Model1_mlgo_use_ieee_modes();
  regalloc_Model1_mlgo_plain_run(v1, v3);
  regalloc_Model1_mlgo_restore_modes(v4);
  return;
}

regalloc_Model1_mlgo_api void regalloc_Model1_init(regalloc_Model1_t *instance) {
  regalloc_Model1_mlgo_init(instance);
}

regalloc_Model1_mlgo_api void regalloc_Model1_run(regalloc_Model1_t *instance) {
  regalloc_Model1_mlgo_run(instance, instance->scratch);
}

regalloc_Model1_mlgo_api void *regalloc_Model1_input(regalloc_Model1_t *instance, const char *name) {
  return regalloc_Model1_mlgo_find(instance, name, 0, 2);
}

regalloc_Model1_mlgo_api void *regalloc_Model1_output(regalloc_Model1_t *instance, const char *name) {
  return regalloc_Model1_mlgo_find(instance, name, 2, 3);
}

regalloc_Model1_mlgo_api const regalloc_Model1_mlgo_model *regalloc_Model1_describe(void) {
  return &regalloc_Model1_mlgo_descriptor;
}


#undef regalloc_Model1_mlgo_gnu
#undef regalloc_Model1_mlgo_small
#undef regalloc_Model1_mlgo_optimized
#undef regalloc_Model1_mlgo_specialize
#undef regalloc_Model1_mlgo_attributes
#undef regalloc_Model1_mlgo_target
#undef regalloc_Model1_mlgo_sometimes
#undef regalloc_Model1_mlgo_always
#undef regalloc_Model1_mlgo_function
#undef regalloc_Model1_mlgo_routine
#undef regalloc_Model1_mlgo_api
#undef regalloc_Model1_mlgo_clang_avx512
#undef regalloc_Model1_mlgo_may_alias
#undef regalloc_Model1_mlgo_keep_loop
#undef regalloc_Model1_mlgo_keep_routine
#undef regalloc_Model1_mlgo_widest_move
#undef regalloc_Model1_mlgo_inline
#undef regalloc_Model1_mlgo_mask
#undef regalloc_Model1_mlgo_settle
#undef regalloc_Model1_mlgo_conceal
#undef regalloc_Model1_mlgo_forget
#undef regalloc_Model1_mlgo_operate
#undef regalloc_Model1_mlgo_compare
#undef regalloc_Model1_mlgo_offset_of
#undef regalloc_Model1_mlgo_clear_arguments
#undef regalloc_Model1_mlgo_clear_portable_arguments
#undef regalloc_Model1_mlgo_odd_modes
#undef regalloc_Model1_mlgo_get_modes
#undef regalloc_Model1_mlgo_set_modes
#undef regalloc_Model1_mlgo_member
#undef regalloc_Model1_mlgo_trace

#if defined(__clang__) && __clang_major__ >= 11
#pragma float_control(pop)
#endif
#ifdef regalloc_Model1_mlgo_pushed_options
#undef regalloc_Model1_mlgo_pushed_options
#pragma GCC pop_options
#pragma pop_macro("__FAST_MATH__")
#pragma pop_macro("__FINITE_MATH_ONLY__")
#pragma pop_macro("__ASSOCIATIVE_MATH__")
#pragma pop_macro("__RECIPROCAL_MATH__")
#pragma pop_macro("__NO_SIGNED_ZEROS__")
#endif
#ifdef __clang__
#pragma clang diagnostic pop
#endif

#endif
#if regalloc_Model1_mlgo_link == 2
/* Each library of a program may have a copy. */
#ifdef _WIN32
#define regalloc_Model1_mlgo_linkage
#else
#define regalloc_Model1_mlgo_linkage __attribute__((weak, visibility("hidden")))
#endif
regalloc_Model1_mlgo_linkage void MLGO_regalloc_Model1_A0F75769440DE555_init(regalloc_Model1_t *instance) { regalloc_Model1_init(instance); }
regalloc_Model1_mlgo_linkage void MLGO_regalloc_Model1_A0F75769440DE555_run(regalloc_Model1_t *instance) { regalloc_Model1_run(instance); }
regalloc_Model1_mlgo_linkage void *MLGO_regalloc_Model1_A0F75769440DE555_input(regalloc_Model1_t *instance, const char *name) { return regalloc_Model1_input(instance, name); }
regalloc_Model1_mlgo_linkage void *MLGO_regalloc_Model1_A0F75769440DE555_output(regalloc_Model1_t *instance, const char *name) { return regalloc_Model1_output(instance, name); }
regalloc_Model1_mlgo_linkage const regalloc_Model1_mlgo_model *MLGO_regalloc_Model1_A0F75769440DE555_describe(void) { return regalloc_Model1_describe(); }
#endif
#undef regalloc_Model1_mlgo_linkage
#undef regalloc_Model1_mlgo_link

#endif


