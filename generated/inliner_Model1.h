/* The model inliner_Model1, compiled by mlgoc 0.2.0. Do not edit.

   inputs
     callee_basic_block_count                 1 x i64
     callee_users                             1 x i64

   outputs
     inlining_decision                        1 x i64

   constants: 0 bytes
   scratch: 0 bytes
   peak of live tensors: 0 bytes */
#ifndef MLGO_inliner_Model1_2466738A298AEB62
#define MLGO_inliner_Model1_2466738A298AEB62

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
#define inliner_Model1_mlgo_scope inliner_Model1_mlgo_types::
namespace inliner_Model1_mlgo_types {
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
#ifndef inliner_Model1_mlgo_scope
#define inliner_Model1_mlgo_scope
#endif
typedef inliner_Model1_mlgo_scope mlgo_tensor inliner_Model1_mlgo_tensor;
typedef inliner_Model1_mlgo_scope mlgo_model inliner_Model1_mlgo_model;
#undef inliner_Model1_mlgo_scope
#ifndef MLGO_MODEL_DETAILS
#ifdef __cplusplus
#define inliner_Model1_mlgo_scope inliner_Model1_mlgo_types::
namespace inliner_Model1_mlgo_types {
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
#ifndef inliner_Model1_mlgo_scope
#define inliner_Model1_mlgo_scope
#endif
typedef inliner_Model1_mlgo_scope mlgo_tensor_details inliner_Model1_mlgo_tensor_details;
typedef inliner_Model1_mlgo_scope mlgo_details inliner_Model1_mlgo_details;
#undef inliner_Model1_mlgo_scope

/* One instance of the model. Tensors are flat, in row-major order. */
typedef struct inliner_Model1_t {
  struct {
    int64_t callee_basic_block_count[1];
    int64_t callee_users[1];
  } in;
  struct {
    int64_t inlining_decision[1];
  } out;
  /* The rest is private. */
  char scratch[7];
  char isa[1];
} inliner_Model1_t;

/* Zeroes the inputs, and sets the initial state. */
static inline void inliner_Model1_init(inliner_Model1_t *instance);
/* Computes `out` from `in`, and leaves `in` as it was. */
static inline void inliner_Model1_run(inliner_Model1_t *instance);
/* Find a tensor by its name in the model. NULL if there is none. */
static inline void *inliner_Model1_input(inliner_Model1_t *instance, const char *name);
static inline void *inliner_Model1_output(inliner_Model1_t *instance, const char *name);
/* Every tensor's name, type, shape and offset. */
static inline const inliner_Model1_mlgo_model *inliner_Model1_describe(void);

#ifdef __cplusplus
extern "C++" {
/* The model as LLVM's runner expects it. A string is a std::string, or anything with c_str(). */
class inliner_Model1 {
public:
  /* Stands in for a map from an input's name to its address, and so holds the instance. */
  struct MlgoInputs {
    struct Entry {
      char *second;
      const Entry *operator->() const { return this; }
      bool operator==(const Entry &other) const { return second == other.second; }
      bool operator!=(const Entry &other) const { return second != other.second; }
    };
    Entry find(const char *name) { return Entry{static_cast<char *>(inliner_Model1_input(&instance, name))}; }
    template <class MlgoString> Entry find(const MlgoString &name) { return find(name.c_str()); }
    Entry find(char *name) { return find(static_cast<const char *>(name)); }
    Entry end() const { return Entry{nullptr}; }
    inliner_Model1_t instance;
  } reflectionMap;

  inliner_Model1() { inliner_Model1_init(&reflectionMap.instance); }
  template <class MlgoString> char *getBufferForName(const MlgoString &name) {
    return reflectionMap.find(name).second;
  }
  int64_t operator()() {
    inliner_Model1_run(&reflectionMap.instance);
    return reflectionMap.instance.out.inlining_decision[0];
  }
};
}
#endif

/* The rest of this file is the implementation. */

/* In a file where MLGO_LINK_inliner_Model1 is 1, the model is not compiled, but called in the file where
   that is 2. A macro that changes the model's code keeps it here. */
#if defined(MLGO_LINK_inliner_Model1) && !defined(MLGO_TRACE) && !defined(MLGO_ISA) && !defined(MLGO_WEIGHTS_SECTION) && !defined(MLGO_WEIGHTS_ALIGNMENT)
#define inliner_Model1_mlgo_link MLGO_LINK_inliner_Model1
#ifdef __cplusplus
extern "C" {
#endif
void MLGO_inliner_Model1_2466738A298AEB62_init(inliner_Model1_t *instance);
void MLGO_inliner_Model1_2466738A298AEB62_run(inliner_Model1_t *instance);
void *MLGO_inliner_Model1_2466738A298AEB62_input(inliner_Model1_t *instance, const char *name);
void *MLGO_inliner_Model1_2466738A298AEB62_output(inliner_Model1_t *instance, const char *name);
const inliner_Model1_mlgo_model *MLGO_inliner_Model1_2466738A298AEB62_describe(void);
#ifdef __cplusplus
}
#endif
#else
#define inliner_Model1_mlgo_link 0
#endif
#if inliner_Model1_mlgo_link == 1
#define inliner_Model1_mlgo_linkage static inline __attribute__((unused))
inliner_Model1_mlgo_linkage void inliner_Model1_init(inliner_Model1_t *instance) { MLGO_inliner_Model1_2466738A298AEB62_init(instance); }
inliner_Model1_mlgo_linkage void inliner_Model1_run(inliner_Model1_t *instance) { MLGO_inliner_Model1_2466738A298AEB62_run(instance); }
inliner_Model1_mlgo_linkage void *inliner_Model1_input(inliner_Model1_t *instance, const char *name) { return MLGO_inliner_Model1_2466738A298AEB62_input(instance, name); }
inliner_Model1_mlgo_linkage void *inliner_Model1_output(inliner_Model1_t *instance, const char *name) { return MLGO_inliner_Model1_2466738A298AEB62_output(instance, name); }
inliner_Model1_mlgo_linkage const inliner_Model1_mlgo_model *inliner_Model1_describe(void) { return MLGO_inliner_Model1_2466738A298AEB62_describe(); }
#else

/* Below -O2, or with a sanitizer, clang cannot unroll all that the kernels ask it to. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

#define inliner_Model1_mlgo_small 0

/* clang-cl has GNU C's extensions, but does not say so. */
#if defined(__GNUC__) || defined(__clang__)
#define inliner_Model1_mlgo_gnu 1
#else
#define inliner_Model1_mlgo_gnu 0
#endif

#ifndef inliner_Model1_mlgo_small
#define inliner_Model1_mlgo_small 0
#endif

/* Under its address sanitizer, gcc would take minutes over the inlined kernels. */
#if inliner_Model1_mlgo_gnu && defined(__OPTIMIZE__) && (defined(__clang__) || !defined(__SANITIZE_ADDRESS__))
#define inliner_Model1_mlgo_optimized 1
#else
#define inliner_Model1_mlgo_optimized 0
#endif

#define inliner_Model1_mlgo_specialize (inliner_Model1_mlgo_optimized && !inliner_Model1_mlgo_small)

/* On x86, gcc's -ffast-math also changes how floats are compared, and no pragma undoes that. */
#if defined(__GNUC__) && !defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
#define inliner_Model1_mlgo_attributes unused, target("ieee-fp")
#define inliner_Model1_mlgo_target(features) __attribute__((target(features ",ieee-fp")))
#else
#define inliner_Model1_mlgo_attributes unused
#define inliner_Model1_mlgo_target(features) __attribute__((target(features)))
#endif

#if inliner_Model1_mlgo_gnu
#define inliner_Model1_mlgo_sometimes static inline __attribute__((inliner_Model1_mlgo_attributes))
#else
#define inliner_Model1_mlgo_sometimes static inline
#endif

/* Shapes reach a kernel as constants, so a kernel is fast only once it is inlined and unrolled. */
#if inliner_Model1_mlgo_optimized
#define inliner_Model1_mlgo_always inliner_Model1_mlgo_sometimes __attribute__((always_inline))
#else
#define inliner_Model1_mlgo_always inliner_Model1_mlgo_sometimes
#endif

/* The same, unless size comes first. */
#if inliner_Model1_mlgo_specialize
#define inliner_Model1_mlgo_function inliner_Model1_mlgo_always
#else
#define inliner_Model1_mlgo_function inliner_Model1_mlgo_sometimes
#endif

/* A routine does one step of a model. They stay apart, which keeps stack frames small and compile
   time linear. */
#if inliner_Model1_mlgo_gnu
#define inliner_Model1_mlgo_routine static __attribute__((noinline, inliner_Model1_mlgo_attributes))
#else
#define inliner_Model1_mlgo_routine static
#endif

#if inliner_Model1_mlgo_gnu
#define inliner_Model1_mlgo_api static inline __attribute__((unused))
#else
#define inliner_Model1_mlgo_api static inline
#endif

/* Scratch bytes hold tensors of one type after another. */
#if inliner_Model1_mlgo_gnu
#define inliner_Model1_mlgo_may_alias __attribute__((may_alias))
#else
#define inliner_Model1_mlgo_may_alias
#endif

typedef int64_t inliner_Model1_mlgo_i64 inliner_Model1_mlgo_may_alias;

/* At least 32 bits, since arithmetic on shapes goes beyond the size of any object. */
#if INTPTR_MAX < INT32_MAX
typedef int32_t inliner_Model1_mlgo_index;
#else
typedef intptr_t inliner_Model1_mlgo_index;
#endif

/* Keeps a loop from becoming a call of memcpy or memset. */
#if inliner_Model1_mlgo_gnu
#define inliner_Model1_mlgo_keep_loop() __asm__ volatile("")
#else
#define inliner_Model1_mlgo_keep_loop() ((void)0)
#endif

/* Starts a routine. gcc may rewrite a strided loop's addresses to count from a null pointer, then
   take the stores after them for unreachable, and drop the routine's call. */
#if inliner_Model1_mlgo_gnu
#define inliner_Model1_mlgo_keep_routine() __asm__ volatile("" : : : "memory")
#else
#define inliner_Model1_mlgo_keep_routine() ((void)0)
#endif

/* The most bytes that one load and store can move, at any alignment. */
#if inliner_Model1_mlgo_gnu && (defined(__x86_64__) || defined(__aarch64__) || defined(__s390x__))
#define inliner_Model1_mlgo_widest_move 16
#elif inliner_Model1_mlgo_gnu && (defined(__i386__) || defined(__wasm__) || defined(__ARM_FEATURE_UNALIGNED))
#define inliner_Model1_mlgo_widest_move 4
#else
#define inliner_Model1_mlgo_widest_move 1
#endif

inliner_Model1_mlgo_always void inliner_Model1_mlgo_copy(void *to, const void *from, inliner_Model1_mlgo_index bytes) {
  char *target = (char *)to;
  const char *source = (const char *)from;
#if inliner_Model1_mlgo_widest_move == 1
  for (inliner_Model1_mlgo_index i = 0; i < bytes; i++) {
    target[i] = source[i];
    inliner_Model1_mlgo_keep_loop();
  }
#else
  for (inliner_Model1_mlgo_index i = 0; i < (bytes & -inliner_Model1_mlgo_widest_move); i += inliner_Model1_mlgo_widest_move) {
    __builtin_memcpy(target + i, source + i, inliner_Model1_mlgo_widest_move);
    inliner_Model1_mlgo_keep_loop();
  }
#if inliner_Model1_mlgo_widest_move == 16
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

#define inliner_Model1_mlgo_inline inliner_Model1_mlgo_always

typedef int32_t inliner_Model1_mlgo_vi;

#define inliner_Model1_mlgo_mask(comparison) (-(inliner_Model1_mlgo_vi)(comparison))

inliner_Model1_mlgo_inline inliner_Model1_mlgo_vi inliner_Model1_mlgo_and_i32(inliner_Model1_mlgo_vi a, inliner_Model1_mlgo_vi b) {
  return a & b;
}

inliner_Model1_mlgo_inline inliner_Model1_mlgo_vi inliner_Model1_mlgo_or_i32(inliner_Model1_mlgo_vi a, inliner_Model1_mlgo_vi b) {
  return a | b;
}

#if inliner_Model1_mlgo_gnu
#define inliner_Model1_mlgo_offset_of(type, member) __builtin_offsetof(type, member)
#else
#define inliner_Model1_mlgo_offset_of(type, member) ((size_t)(uintptr_t)&((type *)0)->member)
#endif

/* Repeats a pattern of `size` bytes. The last repeat may be cut short. */
inliner_Model1_mlgo_function void inliner_Model1_mlgo_fill(void *memory, inliner_Model1_mlgo_index bytes, const void *pattern, inliner_Model1_mlgo_index size) {
  for (inliner_Model1_mlgo_index i = 0; i < bytes / size * size; i += size) {
    inliner_Model1_mlgo_copy((char *)memory + i, pattern, size);
    inliner_Model1_mlgo_keep_loop();
  }
  inliner_Model1_mlgo_copy((char *)memory + bytes / size * size, pattern, bytes % size);
}

inliner_Model1_mlgo_function void inliner_Model1_mlgo_clear(void *memory, size_t bytes) {
  static const uint64_t zeros[2] = {0, 0};
  inliner_Model1_mlgo_fill(memory, (inliner_Model1_mlgo_index)bytes, zeros, 16);
}

/* An instance may come from malloc, so scratch finds its own cache line. */
inliner_Model1_mlgo_function char *inliner_Model1_mlgo_align(void *memory, size_t alignment) {
  return (char *)memory + (0 - (uintptr_t)memory) % alignment;
}

inliner_Model1_mlgo_function int inliner_Model1_mlgo_same_text(const char *a, const char *b) {
  for (; *a && *a == *b; a++)
    b++;
  return *a == *b;
}

#define inliner_Model1_mlgo_member(instance, member) ((char *)(instance)->member)

inliner_Model1_mlgo_function int64_t inliner_Model1_mlgo_load_i64(const void *p, inliner_Model1_mlgo_index i, inliner_Model1_mlgo_index n) {
  (void)n;
  return ((const inliner_Model1_mlgo_i64 *)p)[i];
}

inliner_Model1_mlgo_function void inliner_Model1_mlgo_store_i64(void *p, inliner_Model1_mlgo_index i, inliner_Model1_mlgo_index n, int64_t v) {
  (void)n;
  ((inliner_Model1_mlgo_i64 *)p)[i] = v;
}

inliner_Model1_mlgo_function int32_t inliner_Model1_mlgo_equal_i64(int64_t a, int64_t b) {
  return inliner_Model1_mlgo_mask(a == b);
}

inliner_Model1_mlgo_function int64_t inliner_Model1_mlgo_i64_from_i32(int32_t a) {
  return a;
}


/* Define MLGO_TRACE(model, step, label, type, values, count) to be called as a run starts, as step
   0, and after each step, with the tensor that it wrote. */
#ifdef MLGO_TRACE
static const struct {
  const char *label, *type;
  int in_scratch;
  size_t offset, count;
} inliner_Model1_mlgo_steps[] = {
    {"start", "i8", 1, 0, 0},
    {"loop 1: equal_i64 or_i32 and_i32 i64_from_i32", "i64", 0, inliner_Model1_mlgo_offset_of(inliner_Model1_t, out.inlining_decision), 1},
};

static inline void inliner_Model1_mlgo_trace(inliner_Model1_t *instance, char *scratch, int step) {
  const char *const model = "inliner_Model1", *const label = inliner_Model1_mlgo_steps[step].label;
  const char *const type = inliner_Model1_mlgo_steps[step].type;
  const size_t count = inliner_Model1_mlgo_steps[step].count;
  const void *const values = (inliner_Model1_mlgo_steps[step].in_scratch ? scratch : (char *)instance) +
                             inliner_Model1_mlgo_steps[step].offset;
  (void)model, (void)label, (void)type, (void)count, (void)values;
  MLGO_TRACE(model, step, label, type, values, count);
}
#else
#define inliner_Model1_mlgo_trace(instance, scratch, step) ((void)(instance), (void)(scratch))
#endif

/* loop 1: equal_i64 or_i32 and_i32 i64_from_i32 */
inliner_Model1_mlgo_routine void inliner_Model1_mlgo_plain_step1_loop(const void* v1, const void* v2, void* v3) {
  inliner_Model1_mlgo_keep_routine();
  int64_t v4 = inliner_Model1_mlgo_load_i64(v1, 0, 1);
  int32_t v5 = inliner_Model1_mlgo_equal_i64(v4, 1);
  int64_t v6 = inliner_Model1_mlgo_load_i64(v2, 0, 1);
  int32_t v7 = inliner_Model1_mlgo_equal_i64(v6, 1);
  int32_t v8 = inliner_Model1_mlgo_or_i32(v5, v7);
  int32_t v9 = inliner_Model1_mlgo_and_i32(v8, 1);
  int64_t v10 = inliner_Model1_mlgo_i64_from_i32(v9);
  inliner_Model1_mlgo_store_i64(v3, 0, 1, v10);
  return;
}

inliner_Model1_mlgo_api void inliner_Model1_mlgo_plain_run(inliner_Model1_t* v1, char* v2) {
  inliner_Model1_mlgo_trace(v1, v2, 0);
  char* v3 = inliner_Model1_mlgo_member(v1, in.callee_basic_block_count);
  char* v4 = inliner_Model1_mlgo_member(v1, in.callee_users);
  char* v5 = inliner_Model1_mlgo_member(v1, out.inlining_decision);
  inliner_Model1_mlgo_plain_step1_loop(v3, v4, v5);
  inliner_Model1_mlgo_trace(v1, v2, 1);
  return;
}

static inline void inliner_Model1_mlgo_init_any(void *instance) {
  inliner_Model1_init((inliner_Model1_t *)instance);
}

static inline void inliner_Model1_mlgo_run_any(void *instance) {
  inliner_Model1_run((inliner_Model1_t *)instance);
}

static const inliner_Model1_mlgo_tensor_details inliner_Model1_mlgo_of_tensors[] = {
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1},
    {0, 0, 0, 0, 0, -1}};

static const inliner_Model1_mlgo_details inliner_Model1_mlgo_of_model = {
    0, 0, 0, inliner_Model1_mlgo_of_tensors, inliner_Model1_mlgo_of_tensors + 2};

static const int64_t inliner_Model1_mlgo_sizes[] = {1, 1, 1, 0};

static const inliner_Model1_mlgo_tensor inliner_Model1_mlgo_tensors[] = {
    {"callee_basic_block_count", "i64", 1, inliner_Model1_mlgo_sizes + 0, inliner_Model1_mlgo_offset_of(inliner_Model1_t, in.callee_basic_block_count), 8},
    {"callee_users", "i64", 1, inliner_Model1_mlgo_sizes + 1, inliner_Model1_mlgo_offset_of(inliner_Model1_t, in.callee_users), 8},
    {"inlining_decision", "i64", 1, inliner_Model1_mlgo_sizes + 2, inliner_Model1_mlgo_offset_of(inliner_Model1_t, out.inlining_decision), 8},
    {0, 0, 0, &inliner_Model1_mlgo_of_model.max_rows, 0, sizeof inliner_Model1_mlgo_of_model}};

static const inliner_Model1_mlgo_model inliner_Model1_mlgo_descriptor = {
    "inliner_Model1", sizeof(inliner_Model1_t), 2, inliner_Model1_mlgo_tensors, 1, inliner_Model1_mlgo_tensors + 2,
    inliner_Model1_mlgo_init_any, inliner_Model1_mlgo_run_any};

static inline void *inliner_Model1_mlgo_find(void *instance, const char *name, int first, int end) {
  for (int i = first; name && i < end; i++)
    if (inliner_Model1_mlgo_same_text(inliner_Model1_mlgo_tensors[i].name, name))
      return (char *)instance + inliner_Model1_mlgo_tensors[i].offset;
  return 0;
}

inliner_Model1_mlgo_api void inliner_Model1_mlgo_init(inliner_Model1_t* v1) {
  inliner_Model1_mlgo_clear(v1, sizeof(inliner_Model1_t));
  return;
}

inliner_Model1_mlgo_api void inliner_Model1_mlgo_run(inliner_Model1_t* v1, char* v2) {
  char* v3 = inliner_Model1_mlgo_align(v2, 8);
  inliner_Model1_mlgo_plain_run(v1, v3);
  return;
}

inliner_Model1_mlgo_api void inliner_Model1_init(inliner_Model1_t *instance) {
  inliner_Model1_mlgo_init(instance);
}

inliner_Model1_mlgo_api void inliner_Model1_run(inliner_Model1_t *instance) {
  inliner_Model1_mlgo_run(instance, instance->scratch);
}

inliner_Model1_mlgo_api void *inliner_Model1_input(inliner_Model1_t *instance, const char *name) {
  return inliner_Model1_mlgo_find(instance, name, 0, 2);
}

inliner_Model1_mlgo_api void *inliner_Model1_output(inliner_Model1_t *instance, const char *name) {
  return inliner_Model1_mlgo_find(instance, name, 2, 3);
}

inliner_Model1_mlgo_api const inliner_Model1_mlgo_model *inliner_Model1_describe(void) {
  return &inliner_Model1_mlgo_descriptor;
}


#undef inliner_Model1_mlgo_gnu
#undef inliner_Model1_mlgo_small
#undef inliner_Model1_mlgo_optimized
#undef inliner_Model1_mlgo_specialize
#undef inliner_Model1_mlgo_attributes
#undef inliner_Model1_mlgo_target
#undef inliner_Model1_mlgo_sometimes
#undef inliner_Model1_mlgo_always
#undef inliner_Model1_mlgo_function
#undef inliner_Model1_mlgo_routine
#undef inliner_Model1_mlgo_api
#undef inliner_Model1_mlgo_may_alias
#undef inliner_Model1_mlgo_keep_loop
#undef inliner_Model1_mlgo_keep_routine
#undef inliner_Model1_mlgo_widest_move
#undef inliner_Model1_mlgo_inline
#undef inliner_Model1_mlgo_mask
#undef inliner_Model1_mlgo_offset_of
#undef inliner_Model1_mlgo_member
#undef inliner_Model1_mlgo_trace

#ifdef __clang__
#pragma clang diagnostic pop
#endif

#endif
#if inliner_Model1_mlgo_link == 2
/* Each library of a program may have a copy. */
#ifdef _WIN32
#define inliner_Model1_mlgo_linkage
#else
#define inliner_Model1_mlgo_linkage __attribute__((weak, visibility("hidden")))
#endif
inliner_Model1_mlgo_linkage void MLGO_inliner_Model1_2466738A298AEB62_init(inliner_Model1_t *instance) { inliner_Model1_init(instance); }
inliner_Model1_mlgo_linkage void MLGO_inliner_Model1_2466738A298AEB62_run(inliner_Model1_t *instance) { inliner_Model1_run(instance); }
inliner_Model1_mlgo_linkage void *MLGO_inliner_Model1_2466738A298AEB62_input(inliner_Model1_t *instance, const char *name) { return inliner_Model1_input(instance, name); }
inliner_Model1_mlgo_linkage void *MLGO_inliner_Model1_2466738A298AEB62_output(inliner_Model1_t *instance, const char *name) { return inliner_Model1_output(instance, name); }
inliner_Model1_mlgo_linkage const inliner_Model1_mlgo_model *MLGO_inliner_Model1_2466738A298AEB62_describe(void) { return inliner_Model1_describe(); }
#endif
#undef inliner_Model1_mlgo_linkage
#undef inliner_Model1_mlgo_link

#endif


