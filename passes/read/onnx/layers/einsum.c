/* Einsum, as matrix products from left to right, and Det. */
#include "read/onnx/layers/layers.h"

#include <ctype.h>
#include <string.h>

/* An axis is labelled by its letter's place, or by its place within an ellipsis, from the end. */
enum { LETTERS = 52, LABELS = LETTERS + MAX_RANK };
typedef uint64_t LabelSet;
typedef struct {
  Value value;
  Shape labels;
} Term;

static LabelSet only(int64_t label) {
  return (LabelSet)1 << label;
}

static LabelSet set_of(const Shape *labels) {
  LabelSet set = 0;
  for (int d = 0; d < labels->rank; d++)
    set |= only(labels->sizes[d]);
  return set;
}

static int place_of(const Shape *labels, int64_t label) {
  int d = 0;
  while (labels->sizes[d] != label)
    d++;
  return d;
}

static void remove_label(Shape *labels, int place) {
  memmove(labels->sizes + place, labels->sizes + place + 1,
          (size_t)(--labels->rank - place) * sizeof *labels->sizes);
}

static void append_ellipsis(Compilation *c, Shape *labels, int rank) {
  while (rank > 0)
    append_size(c, labels, LETTERS + --rank);
}

/* `text` ends at a comma, an arrow or its end. */
static Shape parse_labels(Reader *r, const char *text, int ellipsis_rank) {
  Shape labels = {0};
  for (bool had_ellipsis = false; *text && !strchr(",-", *text); text++) {
    if (!had_ellipsis && !strncmp(text, "...", 3)) {
      append_ellipsis(r->c, &labels, ellipsis_rank);
      had_ellipsis = true;
      text += 2;
    } else if (*text != ' ') {
      expect(r, isalpha((unsigned char)*text), "its equation is malformed");
      append_size(r->c, &labels, *text < 'a' ? *text - 'A' : *text - 'a' + LETTERS / 2);
    }
  }
  return labels;
}

static Term take_diagonals(Term term) {
  for (int d = term.labels.rank - 1; d > 0; d--) {
    int first = place_of(&term.labels, term.labels.sizes[d]);
    if (first == d)
      continue;
    Value x = move_axis(term.value, d, first + 1);
    int64_t size = dim(x, first);
    expect(x->r, size == dim(x, first + 1), "axes with one label differ in size");
    Shape merged = x->shape;
    merged.sizes[first] *= size;
    remove_label(&merged, first + 1);
    term.value = slice(reshape(x, merged), first, 0, size, size + 1);
    remove_label(&term.labels, d);
  }
  return term;
}

static Term sum_all_but(Term term, LabelSet kept) {
  unsigned axes = 0;
  for (int d = term.labels.rank - 1; d >= 0; d--)
    if (!(kept & only(term.labels.sizes[d]))) {
      axes |= 1U << d;
      remove_label(&term.labels, d);
    }
  if (axes)
    term.value = reduce(SUM, term.value, axes, false);
  return term;
}

static Value arranged(Term term, Shape labels) {
  for (int d = 0; d < labels.rank; d++)
    labels.sizes[d] = place_of(&term.labels, labels.sizes[d]);
  return transpose(term.value, labels);
}

/* Those of `from` that are in `set`, in order. */
static void append_labels(Compilation *c, Shape *labels, const Shape *from, LabelSet set) {
  for (int d = 0; d < from->rank; d++)
    if (set & only(from->sizes[d]))
      append_size(c, labels, from->sizes[d]);
}

static Value as_matrices(Term term, Shape order, int batch_rank, int row_rank) {
  Value x = arranged(term, order);
  return reshape(x, SHAPE(size_between(&x->shape, 0, batch_rank),
                          size_between(&x->shape, batch_rank, batch_rank + row_rank),
                          size_between(&x->shape, batch_rank + row_rank, order.rank)));
}

static Term contract(Term a, Term b, LabelSet kept, const int64_t *sizes) {
  Compilation *c = a.value->r->c;
  a = sum_all_but(a, kept | set_of(&b.labels));
  b = sum_all_but(b, kept | set_of(&a.labels));
  LabelSet shared = set_of(&a.labels) & set_of(&b.labels);
  Shape batch = {0};
  append_labels(c, &batch, &a.labels, shared & kept);
  Shape left = batch, right = batch;
  append_labels(c, &left, &a.labels, ~shared);
  Term product = {.labels = left};
  int rows = left.rank - batch.rank;
  append_labels(c, &left, &a.labels, shared & ~kept);
  append_labels(c, &right, &a.labels, shared & ~kept);
  int depth = right.rank - batch.rank;
  append_labels(c, &right, &b.labels, ~shared);
  append_labels(c, &product.labels, &b.labels, ~shared);

  Value x = as_matrices(a, left, batch.rank, rows), y = as_matrices(b, right, batch.rank, depth);
  Shape shape = product.labels;
  for (int d = 0; d < shape.rank; d++)
    shape.sizes[d] = sizes[shape.sizes[d]];
  /* The sums of narrow integers come back wide. */
  product.value = reshape(cast(depth ? matmul(x, y) : multiply(x, y), x->element), shape);
  return product;
}

typedef struct {
  LIST(Term) terms;
  int64_t sizes[LABELS], uses[LABELS];
  int ellipsis_rank;
} Equation;

static void add_term(Equation *e, Value x, const char *text) {
  Reader *r = x->r;
  int ellipsis_rank = rank_of(x) - parse_labels(r, text, 0).rank;
  Term term = {x, parse_labels(r, text, ellipsis_rank)};
  expect(r, term.labels.rank == rank_of(x), "its equation does not fit an input of rank %d",
         rank_of(x));
  e->ellipsis_rank = (int)larger(e->ellipsis_rank, ellipsis_rank);
  for (int d = 0; d < rank_of(x); d++) {
    int64_t label = term.labels.sizes[d], *size = &e->sizes[label];
    if (!e->uses[label]++ || *size == 1)
      *size = dim(x, d);
    expect(r, dim(x, d) == *size || dim(x, d) == 1, "axes with one label differ in size");
  }
  PUSH(r->c, e->terms, take_diagonals(term));
}

/* An axis that broadcasts is as good as absent. */
static Term without_broadcasts(Term term, const int64_t *sizes) {
  LabelSet whole = 0;
  for (int d = 0; d < term.labels.rank; d++)
    if (dim(term.value, d) == sizes[term.labels.sizes[d]])
      whole |= only(term.labels.sizes[d]);
  return sum_all_but(term, whole);
}

/* Without an arrow: the ellipsis, and the letters that appear once, in order. */
static Shape result_labels(Reader *r, const Equation *e, const char *text) {
  Shape labels = {0};
  if (*text) {
    expect(r, !strncmp(text, "->", 2) && !strpbrk(text + 2, ",-"), "its equation is malformed");
    labels = parse_labels(r, text + 2, e->ellipsis_rank);
  } else {
    append_ellipsis(r->c, &labels, e->ellipsis_rank);
    for (int label = 0; label < LETTERS; label++)
      if (e->uses[label] == 1)
        append_size(r->c, &labels, label);
  }
  for (int d = 0; d < labels.rank; d++)
    expect(r, e->uses[labels.sizes[d]] && place_of(&labels, labels.sizes[d]) == d,
           "its result has a label twice, or one that no input has");
  return labels;
}

static void read_einsum(OnnxNode *n) {
  ValueList inputs = onnx_inputs_from(n, 0);
  const char *text = string_attribute(n, "equation", "");
  Equation e = {0};
  expect(n->r, inputs.count, "it has no inputs");
  for (size_t i = 0; i < inputs.count; i++) {
    add_term(&e, inputs.items[i], text);
    text += strcspn(text, ",-");
    expect(n->r, (*text == ',') == (i + 1 < inputs.count), "its equation does not have %zu terms",
           inputs.count);
    text += *text == ',';
  }
  Shape labels = result_labels(n->r, &e, text);
  LabelSet *needed_after = NEW(n->r->c, LabelSet, inputs.count), needed = set_of(&labels);
  for (size_t i = inputs.count; i--;) {
    e.terms.items[i] = without_broadcasts(e.terms.items[i], e.sizes);
    needed_after[i] = needed;
    needed |= set_of(&e.terms.items[i].labels);
  }
  Term product = e.terms.items[0];
  for (size_t i = 1; i < inputs.count; i++)
    product = contract(product, e.terms.items[i], needed_after[i], e.sizes);
  onnx_output(n, 0, arranged(sum_all_but(product, set_of(&labels)), labels));
}

/* A step of Gaussian elimination with partial pivoting. Rows are marked as used, not swapped. */
static ValueList eliminate_column(void *context, ValueList arguments) {
  (void)context;
  Value a = arguments.items[0], unused = arguments.items[1], product = arguments.items[2];
  Value column = gather(a, arguments.items[3], 2, 0), zero = scalar_like(a, 0);
  Value best = index_of(LARGEST, where(unused, unary(ABS, column), scalar_like(a, -1)), 1);
  Value pivot = insert_axis(gather(column, best, 1, 1), 1);
  Value rows = iota(a->r, I32, dim(a, 1), 1, 2), chosen = insert_axis(best, 1);
  Value swaps =
      where(binary(AND, unused, binary(LESS, rows, chosen)), scalar_like(a, -1), scalar_like(a, 1));
  Value factors = where(with_scalar(EQUAL, pivot, 0), zero, divide(column, pivot));
  return lasting(
      VALUE_LIST(subtract(a, multiply(insert_axis(factors, 2), gather(a, chosen, 1, 1))),
                 binary(AND, unused, binary(NOT_EQUAL, rows, chosen)),
                 multiply(multiply(product, pivot), reduce(PRODUCT, swaps, 1U << 1, true))));
}

static void read_det(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  int64_t size = dim(x, -1);
  expect(n->r, dim(x, -2) == size, "its matrices are not square");
  Shape shape = x->shape;
  shape.rank -= 2;
  int64_t count = size_between(&shape, 0, shape.rank);
  ValueList start =
      VALUE_LIST(reshape(x, SHAPE(count, size, size)), filled(n->r, I1, SHAPE(count, size), 1),
                 filled(n->r, x->element, SHAPE(count, 1), 1));
  ValueList columns = VALUE_LIST(iota(n->r, I32, size, 0, 1));
  ValueList end = size ? scan(n->r, size, false, start, columns, eliminate_column, NULL) : start;
  onnx_output(n, 0, reshape(end.items[2], shape));
}

const OnnxOperator onnx_einsum[] = {
    {"Det", 11, read_det, 0, IN_F32},
    {"Einsum", 12, read_einsum, 0, IN_F32},
    {0},
};
