/* The three parts of a timed program: harness.c, a problem, and one contestant's adapter. */
#ifndef MLGO_BENCH_CONTESTANT_H
#define MLGO_BENCH_CONTESTANT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAX_INPUTS = 64, MAX_RANK = 8 };

typedef struct {
  const char *name;       /* in the model's signature */
  const char *graph_name; /* in the TFLite graph, and so in the ONNX file made from it */
  int onnx_type;
  size_t size; /* bytes */
  size_t rank;
  int64_t shape[MAX_RANK];
} Tensor;

/* The problem, written by problem.py. A row is one value of every input, back to back. */
extern const int problem_input_count;
extern const Tensor problem_inputs[];
extern const Tensor problem_output;
void problem_copy_row(void *const *inputs, const char *row);

/* The adapter. Opening says where the contestant wants each input. */
void contestant_open(char **arguments, void **inputs);
void contestant_run(void);
const void *contestant_output(void);

/* Zeroed, aligned to a cache line, and padded for kernels that read past the end. */
void *harness_allocate(size_t size);
__attribute__((noreturn)) void harness_fail(const char *what, const char *why);

#ifdef __cplusplus
}
#endif

#endif
