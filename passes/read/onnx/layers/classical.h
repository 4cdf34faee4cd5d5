/* What the operators of ai.onnx.ml share. Where its specification is silent, they do as ONNX
   Runtime does. */
#ifndef MLGO_READ_ONNX_LAYERS_CLASSICAL_H
#define MLGO_READ_ONNX_LAYERS_CLASSICAL_H

#include "read/onnx/layers/layers.h"

/* scores.c */
/* The first input, as [rows][features] of f32. */
Value feature_rows(OnnxNode *n);
/* Attributes as constant lists, or NULL if they are absent or empty. */
Value float_list(OnnxNode *n, const char *name), int_list(OnnxNode *n, const char *name);
Value required_floats(OnnxNode *n, const char *name);
/* A list of `rows` rows of `columns` values. */
Value matrix_attribute(OnnxNode *n, const char *name, int64_t rows, int64_t columns);

/* In the order of TreeEnsemble's numbers. */
typedef enum { NO_TRANSFORM, TO_SOFTMAX, TO_LOGISTIC, TO_SOFTMAX_ZERO, TO_PROBIT } Transform;
Transform read_transform(OnnxNode *n);
Value transformed(Value scores, Transform transform);
/* The transformed scores of two classes, from a column for the second. The first class gets the
   complement of a probability, and the negation of anything else. */
Value two_class_scores(Value score, bool is_probability, Transform transform);

typedef struct {
  int64_t count;
  Value integers; /* NULL for strings */
} Labels;
Labels read_labels(OnnxNode *n, const char *integers_name);
/* A classifier's results, from the index of each row's class. */
void write_classes(OnnxNode *n, Labels labels, Value indices, Value scores);
/* The index of the second class where a column is above `threshold`, else of the first. */
Value class_above(Value score, double threshold);

/* forest.c. Trees as every operator's attributes can say them. A child or a root is the index of a
   test, or -1 - i for leaf i. */
typedef enum { AT_MOST, BELOW, AT_LEAST, ABOVE, EQUAL_TO, OTHER_THAN, MEMBER_OF } Comparison;
typedef struct {
  Comparison comparison;
  int64_t feature, if_true, if_false;
  bool nan_is_true;
  const double *values; /* one, but for MEMBER_OF */
  int64_t value_count;
} Test;
typedef struct {
  int64_t leaf, target;
  double weight;
} Vote;
typedef struct {
  LIST(Test) tests;
  LIST(Vote) votes;
  Integers roots;
  int64_t leaves, targets;
} Forest;
/* [rows][targets]: the SUM, MEAN, SMALLEST or LARGEST of the trees' votes, or 0 without any. */
Value evaluate_forest(const Forest *forest, Value x, Combiner combiner);

#endif
