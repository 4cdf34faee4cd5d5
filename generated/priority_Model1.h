/* The model priority_Model1, compiled by mlgoc 0.1.0. Do not edit.

   inputs
     li_size                                  1 x i64

   outputs
     priority                                 1 x f32

   constants: 0 bytes
   scratch: 0 bytes
   peak of live tensors: 0 bytes */
#ifndef MLGO_priority_Model1_B32A65C00E38DC1E
#define MLGO_priority_Model1_B32A65C00E38DC1E

#ifdef __cplusplus
#include <cstdint>
#include <cstring>
#else
#include <stddef.h>
#include <stdint.h>
#endif

#if (defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||          \
     defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)) && 1
#error "This model needs IEEE arithmetic. Compile the file that includes it with -fno-fast-math."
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
} priority_Model1_t;

/* Zeroes the inputs, and sets the initial state. */
static inline void priority_Model1_init(priority_Model1_t *);
/* Computes `out` from `in`, and leaves `in` as it was. */
static inline void priority_Model1_run(priority_Model1_t *);
/* Find a tensor by its name in the model. NULL if there is none. */
static inline void *priority_Model1_input(priority_Model1_t *, const char *name);
static inline void *priority_Model1_output(priority_Model1_t *, const char *name);
/* Every tensor's name, type, shape and offset. */
static inline const priority_Model1_mlgo_model *priority_Model1_describe(void);

/* The rest of this file is the implementation, and at its end a class for C++. */

/* Below -O2, or with a sanitizer, clang cannot unroll all that the kernels ask it to. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define priority_Model1_mlgo_small 0
#define priority_Model1_mlgo_layer_kinds 0

#ifndef priority_Model1_mlgo_small
#define priority_Model1_mlgo_small 0
#endif

/* Shapes reach a kernel as constants, so a kernel is fast only once it is inlined and unrolled. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !priority_Model1_mlgo_small
#define priority_Model1_mlgo_specialize 1
#else
#define priority_Model1_mlgo_specialize 0
#endif

#if priority_Model1_mlgo_specialize
#define priority_Model1_mlgo_function static inline __attribute__((always_inline, unused))
#elif defined(__GNUC__)
#define priority_Model1_mlgo_function static inline __attribute__((unused))
#else
#define priority_Model1_mlgo_function static inline
#endif

/* Steps stay apart, which keeps stack frames small and compile time linear. */
#ifdef __GNUC__
#define priority_Model1_mlgo_step static __attribute__((noinline, unused))
#else
#define priority_Model1_mlgo_step static
#endif

#ifdef __GNUC__
#define priority_Model1_mlgo_api static inline __attribute__((unused))
#else
#define priority_Model1_mlgo_api static inline
#endif

/* clang 22 miscompiles an AVX-512 select that it merges with the bit logic before it, so where it
   may use those instructions, a select's operands are kept opaque. */
#if !defined(__clang__)
#define priority_Model1_mlgo_clang_avx512(lanes) 0
#elif defined(__AVX512F__)
#define priority_Model1_mlgo_clang_avx512(lanes) 1
#else
#define priority_Model1_mlgo_clang_avx512(lanes) ((lanes) == 16)
#endif

/* Scratch bytes hold tensors of one type after another. */
#ifdef __GNUC__
#define priority_Model1_mlgo_may_alias __attribute__((may_alias))
#else
#define priority_Model1_mlgo_may_alias
#endif

typedef int64_t priority_Model1_mlgo_i64 priority_Model1_mlgo_may_alias;

typedef float priority_Model1_mlgo_f32 priority_Model1_mlgo_may_alias;

typedef intptr_t priority_Model1_mlgo_index;

priority_Model1_mlgo_function void priority_Model1_mlgo_copy(void *to, const void *from, priority_Model1_mlgo_index bytes) {
#ifdef __GNUC__
  __builtin_memcpy(to, from, (size_t)bytes);
#else
  for (priority_Model1_mlgo_index i = 0; i < bytes; i++)
    ((char *)to)[i] = ((const char *)from)[i];
#endif
}

#define priority_Model1_mlgo_inline priority_Model1_mlgo_function

/* A tile keeps `accumulators` vectors in registers, `tile_width` of them to a row. */
enum { priority_Model1_mlgo_lanes = 1, priority_Model1_mlgo_accumulators = 8, priority_Model1_mlgo_tile_width = 4 };

typedef float priority_Model1_mlgo_vf;

typedef int32_t priority_Model1_mlgo_vi;

#define priority_Model1_mlgo_mask(comparison) (-(priority_Model1_mlgo_vi)(comparison))

/* Hides a value from the optimiser, so that it is rounded to float and never fused. */
#if !defined(__GNUC__)
#define priority_Model1_mlgo_settle(x) ((x) = *(volatile float *)&(x))
#elif defined(__SSE2_MATH__)
#define priority_Model1_mlgo_settle(x) __asm__("" : "+x"(x))
#elif defined(__aarch64__)
#define priority_Model1_mlgo_settle(x) __asm__("" : "+w"(x))
#elif defined(__arm__) && defined(__ARM_FP)
#define priority_Model1_mlgo_settle(x) __asm__("" : "+t"(x))
#else
#define priority_Model1_mlgo_settle(x) __asm__("" : "+m"(x))
#endif

/* Rounds a sum or quotient on machines that would keep more bits, such as the x87. */
priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_rounded(priority_Model1_mlgo_vf x) {
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)
  priority_Model1_mlgo_settle(x);
#endif
  return x;
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_bits(priority_Model1_mlgo_vf x) {
  priority_Model1_mlgo_vi bits;
  priority_Model1_mlgo_copy(&bits, &x, 4);
  return bits;
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_from_bits(priority_Model1_mlgo_vi bits) {
  priority_Model1_mlgo_vf x;
  priority_Model1_mlgo_copy(&x, &bits, 4);
  return x;
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_splat_i32(int32_t x) {
  return x;
}

priority_Model1_mlgo_inline void priority_Model1_mlgo_store_f32(void *p, priority_Model1_mlgo_index i, priority_Model1_mlgo_index n, priority_Model1_mlgo_vf v) {
  (void)n;
  ((priority_Model1_mlgo_f32 *)p)[i] = v;
}

/* Keeps a compiler from turning a copy into a call of memcpy, or vector work into scalar work. */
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

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_equal_f32(priority_Model1_mlgo_vf a, priority_Model1_mlgo_vf b) {
  return priority_Model1_mlgo_mask(a == b);
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vi priority_Model1_mlgo_is_nan(priority_Model1_mlgo_vf a) {
  return ~priority_Model1_mlgo_equal_f32(a, a);
}

priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_select_f32(priority_Model1_mlgo_vi mask, priority_Model1_mlgo_vf a, priority_Model1_mlgo_vf b) {
  return priority_Model1_mlgo_from_bits(priority_Model1_mlgo_select_i32(mask, priority_Model1_mlgo_bits(a), priority_Model1_mlgo_bits(b)));
}

/* Machines differ in the sign and payload of the NaNs that they make. */
priority_Model1_mlgo_inline priority_Model1_mlgo_vf priority_Model1_mlgo_canonical_f32(priority_Model1_mlgo_vf a) {
  return priority_Model1_mlgo_select_f32(priority_Model1_mlgo_is_nan(a), priority_Model1_mlgo_with_bits(0x7fc00000), a);
}

priority_Model1_mlgo_function int64_t priority_Model1_mlgo_load_i64(const void *p, priority_Model1_mlgo_index i, priority_Model1_mlgo_index n) {
  (void)n;
  return ((const priority_Model1_mlgo_i64 *)p)[i];
}

priority_Model1_mlgo_function float priority_Model1_mlgo_f32_from_i64(int64_t a) {
  return priority_Model1_mlgo_rounded((float)a);
}

#ifdef __GNUC__
#define priority_Model1_mlgo_offset_of(type, member) __builtin_offsetof(type, member)
#else
#define priority_Model1_mlgo_offset_of(type, member) ((size_t)(uintptr_t)&((type *)0)->member)
#endif

priority_Model1_mlgo_function void priority_Model1_mlgo_clear(void *memory, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    ((char *)memory)[i] = 0;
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
priority_Model1_mlgo_step void priority_Model1_mlgo_plain_step1_loop(const void* v1, void* v2) {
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

static const int64_t priority_Model1_mlgo_sizes[] = {1, 1, 0};

static const priority_Model1_mlgo_tensor priority_Model1_mlgo_tensors[] = {
    {"li_size", "i64", 1, priority_Model1_mlgo_sizes + 0, priority_Model1_mlgo_offset_of(priority_Model1_t, in.li_size), 8},
    {"priority", "f32", 1, priority_Model1_mlgo_sizes + 1, priority_Model1_mlgo_offset_of(priority_Model1_t, out.priority), 4},
    {0, 0, 0, priority_Model1_mlgo_sizes, 0, 0}};

static const priority_Model1_mlgo_model priority_Model1_mlgo_descriptor = {
    "priority_Model1", sizeof(priority_Model1_t), 1, priority_Model1_mlgo_tensors, 1, priority_Model1_mlgo_tensors + 1,
    priority_Model1_mlgo_init_any, priority_Model1_mlgo_run_any};

static inline const priority_Model1_mlgo_model *priority_Model1_describe(void) {
  return &priority_Model1_mlgo_descriptor;
}

static inline void *priority_Model1_mlgo_find(void *instance, const char *name, int first, int end) {
  for (int i = first; name && i < end; i++)
    if (priority_Model1_mlgo_same_text(priority_Model1_mlgo_tensors[i].name, name))
      return (char *)instance + priority_Model1_mlgo_tensors[i].offset;
  return 0;
}

priority_Model1_mlgo_api void priority_Model1_init(priority_Model1_t* v1) {
  priority_Model1_mlgo_clear(v1, sizeof(priority_Model1_t));
  return;
}

priority_Model1_mlgo_api void priority_Model1_run(priority_Model1_t* v1) {
  char* v2 = priority_Model1_mlgo_member(v1, scratch);
  char* v3 = priority_Model1_mlgo_align(v2, 8);
  priority_Model1_mlgo_plain_run(v1, v3);
  return;
}

priority_Model1_mlgo_api void* priority_Model1_input(priority_Model1_t* v1, const char* v2) {
  void* v3 = priority_Model1_mlgo_find(v1, v2, 0, 1);
  return v3;
}

priority_Model1_mlgo_api void* priority_Model1_output(priority_Model1_t* v1, const char* v2) {
  void* v3 = priority_Model1_mlgo_find(v1, v2, 1, 2);
  return v3;
}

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

#ifdef __clang__
#pragma clang diagnostic pop
#endif

#undef priority_Model1_mlgo_small
#undef priority_Model1_mlgo_specialize
#undef priority_Model1_mlgo_function
#undef priority_Model1_mlgo_step
#undef priority_Model1_mlgo_api
#undef priority_Model1_mlgo_clang_avx512
#undef priority_Model1_mlgo_may_alias
#undef priority_Model1_mlgo_inline
#undef priority_Model1_mlgo_mask
#undef priority_Model1_mlgo_settle
#undef priority_Model1_mlgo_offset_of
#undef priority_Model1_mlgo_member
#undef priority_Model1_mlgo_trace
#undef priority_Model1_mlgo_layer_kinds

#endif


