/* The model priority_Model1, compiled by mlgoc 0.2.0. Do not edit.

   inputs
     li_size                                  1 x i64

   outputs
     priority                                 1 x f32

   constants: 0 bytes
   scratch: 0 bytes
   peak of live tensors: 0 bytes */
#ifndef MLGO_priority_Model1_11836D4705379698
#define MLGO_priority_Model1_11836D4705379698

#ifdef __cplusplus
#include <cstdint>
#include <cstring>
#else
#include <stddef.h>
#include <stdint.h>
#endif

#if INTPTR_MAX < 8
#error "This model is too large for the target's address space."
#endif

/* The types of <mlgo/model.h>. In C++ this may be inside a namespace, so they are not shared. */
#ifndef MLGO_MODEL_TYPES
#ifdef __cplusplus
#define priority_Model1_mlgo_scope priority_Model1_mlgo_types::
namespace priority_Model1_mlgo_types {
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
#ifndef priority_Model1_mlgo_scope
#define priority_Model1_mlgo_scope
#endif
typedef priority_Model1_mlgo_scope mlgo_tensor priority_Model1_mlgo_tensor;
typedef priority_Model1_mlgo_scope mlgo_model priority_Model1_mlgo_model;
#undef priority_Model1_mlgo_scope
#ifndef MLGO_MODEL_DETAILS
#ifdef __cplusplus
#define priority_Model1_mlgo_scope priority_Model1_mlgo_types::
namespace priority_Model1_mlgo_types {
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
#ifndef priority_Model1_mlgo_scope
#define priority_Model1_mlgo_scope
#endif
typedef priority_Model1_mlgo_scope mlgo_tensor_details priority_Model1_mlgo_tensor_details;
typedef priority_Model1_mlgo_scope mlgo_details priority_Model1_mlgo_details;
#undef priority_Model1_mlgo_scope

/* One instance of the model. Tensors are flat, in row-major order. */
typedef struct priority_Model1_t {
  struct {
    int64_t li_size[1];
  } in;
  struct {
    float priority[1];
  } out;
  /* The rest is private. */
  char scratch[7];
  char isa[1];
} priority_Model1_t;

/* Zeroes the inputs, and sets the initial state. */
static inline void priority_Model1_init(priority_Model1_t *instance);
/* Computes `out` from `in`, and leaves `in` as it was. */
static inline void priority_Model1_run(priority_Model1_t *instance);
/* Find a tensor by its name in the model. NULL if there is none. */
static inline void *priority_Model1_input(priority_Model1_t *instance, const char *name);
static inline void *priority_Model1_output(priority_Model1_t *instance, const char *name);
/* Every tensor's name, type, shape and offset. */
static inline const priority_Model1_mlgo_model *priority_Model1_describe(void);

#ifdef __cplusplus
extern "C++" {
/* The model as LLVM's runner expects it. A string is a std::string, or anything with c_str(). */
class priority_Model1 {
public:
  /* Stands in for a map from an input's name to its address, and so holds the instance. */
  struct MlgoInputs {
    struct Entry {
      char *second;
      const Entry *operator->() const { return this; }
      bool operator==(const Entry &other) const { return second == other.second; }
      bool operator!=(const Entry &other) const { return second != other.second; }
    };
    Entry find(const char *name) { return Entry{static_cast<char *>(priority_Model1_input(&instance, name))}; }
    template <class MlgoString> Entry find(const MlgoString &name) { return find(name.c_str()); }
    Entry find(char *name) { return find(static_cast<const char *>(name)); }
    Entry end() const { return Entry{nullptr}; }
    priority_Model1_t instance;
  } reflectionMap;

  priority_Model1() { priority_Model1_init(&reflectionMap.instance); }
  template <class MlgoString> char *getBufferForName(const MlgoString &name) {
    return reflectionMap.find(name).second;
  }
  float operator()() {
    priority_Model1_run(&reflectionMap.instance);
    return reflectionMap.instance.out.priority[0];
  }
};
}
#endif

/* The rest of this file is the implementation. */

/* In a file where MLGO_LINK_priority_Model1 is 1, the model is not compiled, but called in the file where
   that is 2. A macro that changes the model's code keeps it here. */
#if defined(MLGO_LINK_priority_Model1) && !defined(MLGO_TRACE) && !defined(MLGO_ISA) && !defined(MLGO_WEIGHTS_SECTION) && !defined(MLGO_WEIGHTS_ALIGNMENT)
#define priority_Model1_mlgo_link MLGO_LINK_priority_Model1
#ifdef __cplusplus
extern "C" {
#endif
void MLGO_priority_Model1_11836D4705379698_init(priority_Model1_t *instance);
void MLGO_priority_Model1_11836D4705379698_run(priority_Model1_t *instance);
void *MLGO_priority_Model1_11836D4705379698_input(priority_Model1_t *instance, const char *name);
void *MLGO_priority_Model1_11836D4705379698_output(priority_Model1_t *instance, const char *name);
const priority_Model1_mlgo_model *MLGO_priority_Model1_11836D4705379698_describe(void);
#ifdef __cplusplus
}
#endif
#else
#define priority_Model1_mlgo_link 0
#endif
#if priority_Model1_mlgo_link == 1
#define priority_Model1_mlgo_linkage static inline __attribute__((unused))
priority_Model1_mlgo_linkage void priority_Model1_init(priority_Model1_t *instance) { MLGO_priority_Model1_11836D4705379698_init(instance); }
priority_Model1_mlgo_linkage void priority_Model1_run(priority_Model1_t *instance) { MLGO_priority_Model1_11836D4705379698_run(instance); }
priority_Model1_mlgo_linkage void *priority_Model1_input(priority_Model1_t *instance, const char *name) { return MLGO_priority_Model1_11836D4705379698_input(instance, name); }
priority_Model1_mlgo_linkage void *priority_Model1_output(priority_Model1_t *instance, const char *name) { return MLGO_priority_Model1_11836D4705379698_output(instance, name); }
priority_Model1_mlgo_linkage const priority_Model1_mlgo_model *priority_Model1_describe(void) { return MLGO_priority_Model1_11836D4705379698_describe(); }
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
#define priority_Model1_mlgo_pushed_options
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
void priority_Model1_mlgo_needs_ieee(void) __attribute__((error("This model needs IEEE arithmetic. Compile the file that includes it with -fno-fast-math.")));
static inline void priority_Model1_mlgo_check_flags(void) {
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
    priority_Model1_mlgo_needs_ieee();
}
#else
static inline void priority_Model1_mlgo_check_flags(void) {}
#endif

#define priority_Model1_mlgo_small 0

/* clang-cl has GNU C's extensions, but does not say so. */
#if defined(__GNUC__) || defined(__clang__)
#define priority_Model1_mlgo_gnu 1
#else
#define priority_Model1_mlgo_gnu 0
#endif

#ifndef priority_Model1_mlgo_small
#define priority_Model1_mlgo_small 0
#endif

/* Under its address sanitizer, gcc would take minutes over the inlined kernels. */
#if priority_Model1_mlgo_gnu && defined(__OPTIMIZE__) && (defined(__clang__) || !defined(__SANITIZE_ADDRESS__))
#define priority_Model1_mlgo_optimized 1
#else
#define priority_Model1_mlgo_optimized 0
#endif

#define priority_Model1_mlgo_specialize (priority_Model1_mlgo_optimized && !priority_Model1_mlgo_small)

/* On x86, gcc's -ffast-math also changes how floats are compared, and no pragma undoes that. */
#if defined(__GNUC__) && !defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
#define priority_Model1_mlgo_attributes unused, target("ieee-fp")
#define priority_Model1_mlgo_target(features) __attribute__((target(features ",ieee-fp")))
#else
#define priority_Model1_mlgo_attributes unused
#define priority_Model1_mlgo_target(features) __attribute__((target(features)))
#endif

#if priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_sometimes static inline __attribute__((priority_Model1_mlgo_attributes))
#else
#define priority_Model1_mlgo_sometimes static inline
#endif

/* Shapes reach a kernel as constants, so a kernel is fast only once it is inlined and unrolled. */
#if priority_Model1_mlgo_optimized
#define priority_Model1_mlgo_always priority_Model1_mlgo_sometimes __attribute__((always_inline))
#else
#define priority_Model1_mlgo_always priority_Model1_mlgo_sometimes
#endif

/* The same, unless size comes first. */
#if priority_Model1_mlgo_specialize
#define priority_Model1_mlgo_function priority_Model1_mlgo_always
#else
#define priority_Model1_mlgo_function priority_Model1_mlgo_sometimes
#endif

/* A routine does one step of a model. They stay apart, which keeps stack frames small and compile
   time linear. */
#if priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_routine static __attribute__((noinline, priority_Model1_mlgo_attributes))
#else
#define priority_Model1_mlgo_routine static
#endif

#if priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_api static inline __attribute__((unused))
#else
#define priority_Model1_mlgo_api static inline
#endif

/* clang 22 miscompiles an AVX-512 select that it merges into a vpternlog with the bit logic before
   it (llvm-project issue 157929), so where it may use that, a select's operands are kept opaque. */
#if !defined(__clang__)
#define priority_Model1_mlgo_clang_avx512(lanes) 0
#elif defined(__AVX512F__)
#define priority_Model1_mlgo_clang_avx512(lanes) 1
#else
#define priority_Model1_mlgo_clang_avx512(lanes) ((lanes) == 16)
#endif

/* Scratch bytes hold tensors of one type after another. */
#if priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_may_alias __attribute__((may_alias))
#else
#define priority_Model1_mlgo_may_alias
#endif

typedef int64_t priority_Model1_mlgo_i64 priority_Model1_mlgo_may_alias;

typedef float priority_Model1_mlgo_f32 priority_Model1_mlgo_may_alias;

/* At least 32 bits, since arithmetic on shapes goes beyond the size of any object. */
#if INTPTR_MAX < INT32_MAX
typedef int32_t priority_Model1_mlgo_index;
#else
typedef intptr_t priority_Model1_mlgo_index;
#endif

/* Keeps a loop from becoming a call of memcpy or memset. */
#if priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_keep_loop() __asm__ volatile("")
#else
#define priority_Model1_mlgo_keep_loop() ((void)0)
#endif

/* Starts a routine. gcc may rewrite a strided loop's addresses to count from a null pointer, then
   take the stores after them for unreachable, and drop the routine's call. */
#if priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_keep_routine() __asm__ volatile("" : : : "memory")
#else
#define priority_Model1_mlgo_keep_routine() ((void)0)
#endif

/* The most bytes that one load and store can move, at any alignment. */
#if priority_Model1_mlgo_gnu && (defined(__x86_64__) || defined(__aarch64__) || defined(__s390x__))
#define priority_Model1_mlgo_widest_move 16
#elif priority_Model1_mlgo_gnu && (defined(__i386__) || defined(__wasm__) || defined(__ARM_FEATURE_UNALIGNED))
#define priority_Model1_mlgo_widest_move 4
#else
#define priority_Model1_mlgo_widest_move 1
#endif

priority_Model1_mlgo_always void priority_Model1_mlgo_copy(void *to, const void *from, priority_Model1_mlgo_index bytes) {
  char *target = (char *)to;
  const char *source = (const char *)from;
#if priority_Model1_mlgo_widest_move == 1
  for (priority_Model1_mlgo_index i = 0; i < bytes; i++) {
    target[i] = source[i];
    priority_Model1_mlgo_keep_loop();
  }
#else
  for (priority_Model1_mlgo_index i = 0; i < (bytes & -priority_Model1_mlgo_widest_move); i += priority_Model1_mlgo_widest_move) {
    __builtin_memcpy(target + i, source + i, priority_Model1_mlgo_widest_move);
    priority_Model1_mlgo_keep_loop();
  }
#if priority_Model1_mlgo_widest_move == 16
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

#define priority_Model1_mlgo_inline priority_Model1_mlgo_always

enum { priority_Model1_mlgo_lanes = 1 };

typedef float priority_Model1_mlgo_vf;

typedef int32_t priority_Model1_mlgo_vi;

#define priority_Model1_mlgo_mask(comparison) (-(priority_Model1_mlgo_vi)(comparison))

/* Hides a value from the optimiser, so that it is rounded to float and never fused. */
#if !priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_settle(x) ((x) = *(volatile float *)&(x))
#elif defined(__SSE2_MATH__)
#define priority_Model1_mlgo_settle(x) __asm__("" : "+x"(x))
#elif defined(__aarch64__)
#define priority_Model1_mlgo_settle(x) __asm__("" : "+w"(x))
#elif defined(__arm__) && defined(__ARM_FP)
#define priority_Model1_mlgo_settle(x) __asm__("" : "+t"(x))
#elif defined(__clang__) && __SIZEOF_POINTER__ >= 4
#define priority_Model1_mlgo_settle(x) __asm__("" : "+r"(x))
#else
#define priority_Model1_mlgo_settle(x) __asm__("" : "+m"(x))
#endif

#ifdef __clang__
#define priority_Model1_mlgo_conceal(bits) priority_Model1_mlgo_settle(bits)
#else
#define priority_Model1_mlgo_conceal(bits) ((void)0)
#endif

typedef union {
  priority_Model1_mlgo_vf number;
  priority_Model1_mlgo_vi bits;
} priority_Model1_mlgo_pun;

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_bits(priority_Model1_mlgo_vf x) {
  priority_Model1_mlgo_pun pun;
  pun.number = x;
  priority_Model1_mlgo_conceal(pun.bits);
  return pun.bits;
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_from_bits(priority_Model1_mlgo_vi bits) {
  priority_Model1_mlgo_pun pun;
  priority_Model1_mlgo_conceal(bits);
  pun.bits = bits;
  return pun.number;
}

/* A macro, since a function's result would again be taken for finite. */
#if defined(__clang__) && __clang_major__ >= 9
#define priority_Model1_mlgo_forget(x) ((x) = __builtin_bit_cast(priority_Model1_mlgo_vf, priority_Model1_mlgo_bits(x)))
#else
#define priority_Model1_mlgo_forget(x) ((void)0)
#endif

/* C's operators on floats, each with Arm's name for it. Helium's float instructions flush
   subnormals, and compilers vectorise with them all the same, so there the scalar ones are spelled
   out. Despite any pragma, clang would take x + 0 for x if it saw the zero. */
#if priority_Model1_mlgo_gnu && defined(__ARM_FEATURE_MVE) && (__ARM_FEATURE_MVE & 2)
#define priority_Model1_mlgo_operate(a, operator, name, b)                                                         \
  __extension__({                                                                                  \
    float result;                                                                                  \
    __asm__("v" name ".f32 %0, %1, %2" : "=t"(result) : "t"(a), "t"(b));                           \
    result;                                                                                        \
  })
#define priority_Model1_mlgo_compare(a, operator, name, b)                                                         \
  __extension__({                                                                                  \
    int32_t holds;                                                                                 \
    __asm__("vcmp.f32 %1, %2\n\tvmrs APSR_nzcv, fpscr\n\tcset %0, " name                           \
            : "=r"(holds)                                                                          \
            : "t"(a), "t"(b)                                                                       \
            : "cc");                                                                               \
    holds;                                                                                         \
  })
#else
#define priority_Model1_mlgo_operate(a, operator, name, b) (priority_Model1_mlgo_forget(a), priority_Model1_mlgo_forget(b), (a) operator(b))
#define priority_Model1_mlgo_compare(a, operator, name, b) ((a) operator(b))
#endif

/* Rounds a sum or quotient on machines that would keep more bits, such as the x87. */
priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_rounded(priority_Model1_mlgo_vf x) {
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)
  priority_Model1_mlgo_settle(x);
#endif
  return x;
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_splat_i32(int32_t x) {
  return x;
}

priority_Model1_mlgo_inline void priority_Model1_mlgo_store_f32(void *p, priority_Model1_mlgo_index i, priority_Model1_mlgo_index n, priority_Model1_mlgo_vf v) {
  (void)n;
  ((priority_Model1_mlgo_f32 *)p)[i] = v;
}

/* Keeps a compiler from turning vector work into scalar work. */
priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_opaque(priority_Model1_mlgo_vi v) {
#if priority_Model1_mlgo_clang_avx512(1)
  __asm__("" : "+r"(v));
#endif
  return v;
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_select_i32(priority_Model1_mlgo_vi mask, priority_Model1_mlgo_vi a, priority_Model1_mlgo_vi b) {
  if (priority_Model1_mlgo_clang_avx512(priority_Model1_mlgo_lanes)) {
    a = priority_Model1_mlgo_opaque(a);
    b = priority_Model1_mlgo_opaque(b);
  }
  return (mask & a) | (~mask & b);
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_with_bits(int32_t bits) {
  return priority_Model1_mlgo_from_bits(priority_Model1_mlgo_splat_i32(bits));
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_is_nan(priority_Model1_mlgo_vf a) {
  priority_Model1_mlgo_forget(a);
  const priority_Model1_mlgo_vf same = a;
  return ~priority_Model1_mlgo_mask(priority_Model1_mlgo_compare(a, ==, "eq", same));
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_select_f32(priority_Model1_mlgo_vi mask, priority_Model1_mlgo_vf a, priority_Model1_mlgo_vf b) {
  return priority_Model1_mlgo_from_bits(priority_Model1_mlgo_select_i32(mask, priority_Model1_mlgo_bits(a), priority_Model1_mlgo_bits(b)));
}

/* Machines differ in the sign and payload of the NaNs that they make. */
priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_canonical_f32(priority_Model1_mlgo_vf a) {
  return priority_Model1_mlgo_select_f32(priority_Model1_mlgo_is_nan(a), priority_Model1_mlgo_with_bits(0x7fc00000), a);
}

#if priority_Model1_mlgo_gnu
#define priority_Model1_mlgo_offset_of(type, member) __builtin_offsetof(type, member)
#else
#define priority_Model1_mlgo_offset_of(type, member) ((size_t)(uintptr_t)&((type *)0)->member)
#endif

/* Repeats a pattern of `size` bytes. The last repeat may be cut short. */
priority_Model1_mlgo_function void priority_Model1_mlgo_fill(void *memory, priority_Model1_mlgo_index bytes, const void *pattern, priority_Model1_mlgo_index size) {
  for (priority_Model1_mlgo_index i = 0; i < bytes / size * size; i += size) {
    priority_Model1_mlgo_copy((char *)memory + i, pattern, size);
    priority_Model1_mlgo_keep_loop();
  }
  priority_Model1_mlgo_copy((char *)memory + bytes / size * size, pattern, bytes % size);
}

priority_Model1_mlgo_function void priority_Model1_mlgo_clear(void *memory, size_t bytes) {
  static const uint64_t zeros[2] = {0, 0};
  priority_Model1_mlgo_fill(memory, (priority_Model1_mlgo_index)bytes, zeros, 16);
}

/* A program linked with -ffast-math flushes subnormals to zero. `mlgo_odd_modes` are the bits of
   the control register for that, and for rounding other than to nearest. */
#if priority_Model1_mlgo_gnu && defined(__SSE2__)
typedef uint32_t priority_Model1_mlgo_modes;
#define priority_Model1_mlgo_odd_modes 0xe040
#define priority_Model1_mlgo_get_modes(modes) __asm__ volatile("stmxcsr %0" : "=m"(modes))
#define priority_Model1_mlgo_set_modes(modes) __asm__ volatile("ldmxcsr %0" : : "m"(modes) : "memory")
#elif priority_Model1_mlgo_gnu && defined(__aarch64__) && defined(__ARM_FP)
typedef uintptr_t priority_Model1_mlgo_modes;
#define priority_Model1_mlgo_odd_modes 0x1c00000
#define priority_Model1_mlgo_get_modes(modes) __asm__ volatile("mrs %0, fpcr" : "=r"(modes))
#define priority_Model1_mlgo_set_modes(modes) __asm__ volatile("msr fpcr, %0" : : "r"(modes) : "memory")
#elif priority_Model1_mlgo_gnu && defined(__arm__) && defined(__ARM_FP)
typedef uintptr_t priority_Model1_mlgo_modes;
#define priority_Model1_mlgo_odd_modes 0x1c00000
#define priority_Model1_mlgo_get_modes(modes) __asm__ volatile("vmrs %0, fpscr" : "=r"(modes))
#define priority_Model1_mlgo_set_modes(modes) __asm__ volatile("vmsr fpscr, %0" : : "r"(modes) : "memory")
#else
typedef int priority_Model1_mlgo_modes;
#define priority_Model1_mlgo_odd_modes 0
#define priority_Model1_mlgo_get_modes(modes) ((void)0)
#define priority_Model1_mlgo_set_modes(modes) ((void)(modes))
#endif

/* Returns the caller's modes, for `restore_modes`. */
priority_Model1_mlgo_function priority_Model1_mlgo_modes priority_Model1_mlgo_use_ieee_modes(void) {
  priority_Model1_mlgo_modes callers = 0;
  priority_Model1_mlgo_get_modes(callers);
  if (callers & priority_Model1_mlgo_odd_modes) {
    const priority_Model1_mlgo_modes ieee = callers & ~(priority_Model1_mlgo_modes)priority_Model1_mlgo_odd_modes;
    priority_Model1_mlgo_set_modes(ieee);
  }
  return callers;
}

priority_Model1_mlgo_function void priority_Model1_mlgo_restore_modes(priority_Model1_mlgo_modes callers) {
  if (callers & priority_Model1_mlgo_odd_modes)
    priority_Model1_mlgo_set_modes(callers);
}

/* An instance may come from malloc, so scratch finds its own cache line. */
priority_Model1_mlgo_function char *priority_Model1_mlgo_align(void *memory, size_t alignment) {
  return (char *)memory + (0 - (uintptr_t)memory) % alignment;
}

priority_Model1_mlgo_function int priority_Model1_mlgo_same_text(const char *a, const char *b) {
  for (; *a && *a == *b; a++)
    b++;
  return *a == *b;
}

#define priority_Model1_mlgo_member(instance, member) ((char *)(instance)->member)

priority_Model1_mlgo_function int64_t priority_Model1_mlgo_load_i64(const void *p, priority_Model1_mlgo_index i, priority_Model1_mlgo_index n) {
  (void)n;
  return ((const priority_Model1_mlgo_i64 *)p)[i];
}

priority_Model1_mlgo_function float priority_Model1_mlgo_f32_from_i64(int64_t a) {
  return priority_Model1_mlgo_rounded((float)a);
}


/* Define MLGO_TRACE(model, step, label, type, values, count) to be called as a run starts, as step
   0, and after each step, with the tensor that it wrote. */
#ifdef MLGO_TRACE
static const struct {
  const char *label, *type;
  int in_scratch;
  size_t offset, count;
} priority_Model1_mlgo_steps[] = {
    {"start", "i8", 1, 0, 0},
    {"loop 1: f32_from_i64 canonical_f32", "f32", 0, priority_Model1_mlgo_offset_of(priority_Model1_t, out.priority), 1},
};

static inline void priority_Model1_mlgo_trace(priority_Model1_t *instance, char *scratch, int step) {
  const char *const model = "priority_Model1", *const label = priority_Model1_mlgo_steps[step].label;
  const char *const type = priority_Model1_mlgo_steps[step].type;
  const size_t count = priority_Model1_mlgo_steps[step].count;
  const void *const values = (priority_Model1_mlgo_steps[step].in_scratch ? scratch : (char *)instance) +
                             priority_Model1_mlgo_steps[step].offset;
  (void)model, (void)label, (void)type, (void)count, (void)values;
  MLGO_TRACE(model, step, label, type, values, count);
}
#else
#define priority_Model1_mlgo_trace(instance, scratch, step) ((void)(instance), (void)(scratch))
#endif

/* loop 1: f32_from_i64 canonical_f32 */
priority_Model1_mlgo_routine void priority_Model1_mlgo_plain_step1_loop(const void* v1, void* v2) {
  priority_Model1_mlgo_keep_routine();
  int64_t v3 = priority_Model1_mlgo_load_i64(v1, 0, 1);
  float v4 = priority_Model1_mlgo_f32_from_i64(v3);
  float v5 = priority_Model1_mlgo_canonical_f32(v4);
  priority_Model1_mlgo_store_f32(v2, 0, 1, v5);
  return;
}

priority_Model1_mlgo_api void priority_Model1_mlgo_plain_run(priority_Model1_t* v1, char* v2) {
  priority_Model1_mlgo_trace(v1, v2, 0);
  char* v3 = priority_Model1_mlgo_member(v1, in.li_size);
  char* v4 = priority_Model1_mlgo_member(v1, out.priority);
  priority_Model1_mlgo_plain_step1_loop(v3, v4);
  priority_Model1_mlgo_trace(v1, v2, 1);
  return;
}

static inline void priority_Model1_mlgo_init_any(void *instance) {
  priority_Model1_init((priority_Model1_t *)instance);
}

static inline void priority_Model1_mlgo_run_any(void *instance) {
  priority_Model1_run((priority_Model1_t *)instance);
}

static const priority_Model1_mlgo_tensor_details priority_Model1_mlgo_of_tensors[] = {
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1}};

static const priority_Model1_mlgo_details priority_Model1_mlgo_of_model = {
    0, 0, 0, priority_Model1_mlgo_of_tensors, priority_Model1_mlgo_of_tensors + 1};

static const int64_t priority_Model1_mlgo_sizes[] = {1, 1, 0};

static const priority_Model1_mlgo_tensor priority_Model1_mlgo_tensors[] = {
    {"li_size", "i64", 1, priority_Model1_mlgo_sizes + 0, priority_Model1_mlgo_offset_of(priority_Model1_t, in.li_size), 8},
    {"priority", "f32", 1, priority_Model1_mlgo_sizes + 1, priority_Model1_mlgo_offset_of(priority_Model1_t, out.priority), 4},
    {0, 0, 0, &priority_Model1_mlgo_of_model.max_rows, 0, sizeof priority_Model1_mlgo_of_model}};

static const priority_Model1_mlgo_model priority_Model1_mlgo_descriptor = {
    "priority_Model1", sizeof(priority_Model1_t), 1, priority_Model1_mlgo_tensors, 1, priority_Model1_mlgo_tensors + 1,
    priority_Model1_mlgo_init_any, priority_Model1_mlgo_run_any};

static inline void *priority_Model1_mlgo_find(void *instance, const char *name, int first, int end) {
  for (int i = first; name && i < end; i++)
    if (priority_Model1_mlgo_same_text(priority_Model1_mlgo_tensors[i].name, name))
      return (char *)instance + priority_Model1_mlgo_tensors[i].offset;
  return 0;
}

priority_Model1_mlgo_api void priority_Model1_mlgo_init(priority_Model1_t* v1) {
  priority_Model1_mlgo_clear(v1, sizeof(priority_Model1_t));
  return;
}

priority_Model1_mlgo_api void priority_Model1_mlgo_run(priority_Model1_t* v1, char* v2) {
  char* v3 = priority_Model1_mlgo_align(v2, 8);
  priority_Model1_mlgo_check_flags();
  priority_Model1_mlgo_modes v4 = priority_Model1_mlgo_use_ieee_modes();
  priority_Model1_mlgo_plain_run(v1, v3);
  priority_Model1_mlgo_restore_modes(v4);
  return;
}

priority_Model1_mlgo_api void priority_Model1_init(priority_Model1_t *instance) {
  priority_Model1_mlgo_init(instance);
}

priority_Model1_mlgo_api void priority_Model1_run(priority_Model1_t *instance) {
  priority_Model1_mlgo_run(instance, instance->scratch);
}

priority_Model1_mlgo_api void *priority_Model1_input(priority_Model1_t *instance, const char *name) {
  return priority_Model1_mlgo_find(instance, name, 0, 1);
}

priority_Model1_mlgo_api void *priority_Model1_output(priority_Model1_t *instance, const char *name) {
  return priority_Model1_mlgo_find(instance, name, 1, 2);
}

priority_Model1_mlgo_api const priority_Model1_mlgo_model *priority_Model1_describe(void) {
  return &priority_Model1_mlgo_descriptor;
}


#undef priority_Model1_mlgo_gnu
#undef priority_Model1_mlgo_small
#undef priority_Model1_mlgo_optimized
#undef priority_Model1_mlgo_specialize
#undef priority_Model1_mlgo_attributes
#undef priority_Model1_mlgo_target
#undef priority_Model1_mlgo_sometimes
#undef priority_Model1_mlgo_always
#undef priority_Model1_mlgo_function
#undef priority_Model1_mlgo_routine
#undef priority_Model1_mlgo_api
#undef priority_Model1_mlgo_clang_avx512
#undef priority_Model1_mlgo_may_alias
#undef priority_Model1_mlgo_keep_loop
#undef priority_Model1_mlgo_keep_routine
#undef priority_Model1_mlgo_widest_move
#undef priority_Model1_mlgo_inline
#undef priority_Model1_mlgo_mask
#undef priority_Model1_mlgo_settle
#undef priority_Model1_mlgo_conceal
#undef priority_Model1_mlgo_forget
#undef priority_Model1_mlgo_operate
#undef priority_Model1_mlgo_compare
#undef priority_Model1_mlgo_offset_of
#undef priority_Model1_mlgo_odd_modes
#undef priority_Model1_mlgo_get_modes
#undef priority_Model1_mlgo_set_modes
#undef priority_Model1_mlgo_member
#undef priority_Model1_mlgo_trace

#if defined(__clang__) && __clang_major__ >= 11
#pragma float_control(pop)
#endif
#ifdef priority_Model1_mlgo_pushed_options
#undef priority_Model1_mlgo_pushed_options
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
#if priority_Model1_mlgo_link == 2
/* Each library of a program may have a copy. */
#ifdef _WIN32
#define priority_Model1_mlgo_linkage
#else
#define priority_Model1_mlgo_linkage __attribute__((weak, visibility("hidden")))
#endif
priority_Model1_mlgo_linkage void MLGO_priority_Model1_11836D4705379698_init(priority_Model1_t *instance) { priority_Model1_init(instance); }
priority_Model1_mlgo_linkage void MLGO_priority_Model1_11836D4705379698_run(priority_Model1_t *instance) { priority_Model1_run(instance); }
priority_Model1_mlgo_linkage void *MLGO_priority_Model1_11836D4705379698_input(priority_Model1_t *instance, const char *name) { return priority_Model1_input(instance, name); }
priority_Model1_mlgo_linkage void *MLGO_priority_Model1_11836D4705379698_output(priority_Model1_t *instance, const char *name) { return priority_Model1_output(instance, name); }
priority_Model1_mlgo_linkage const priority_Model1_mlgo_model *MLGO_priority_Model1_11836D4705379698_describe(void) { return priority_Model1_describe(); }
#endif
#undef priority_Model1_mlgo_linkage
#undef priority_Model1_mlgo_link

#endif


