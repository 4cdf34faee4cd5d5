/* Decides where each value is computed and where it lies. Going from users to producers, an
   elementwise operation joins the loop of its users if they all are in one, a view becomes the
   strides of a load, and a concat or an output tells its producers where to write. Whatever else is
   needed gets a buffer. */
#include "schedule/fuse/fuse.h"

/* Beyond these, C compilers take more than linear time over one function, and without optimisation
   give it a large frame. */
enum { MOST_LOOP_WEIGHT = 400, MOST_LOOP_STORES = 128, MOST_VECTOR_STORES = 16 };
enum { LARGEST_STORED_SPLAT = 1024 };

Demand *demand_of(Fuser *f, MlirValue value) {
  return map_entry(f->c, &f->demands, value.ptr, sizeof(Demand));
}

static Loops *loops_at(Fuser *f, MlirOperation anchor) {
  return map_entry(f->c, &f->loops, anchor.ptr, sizeof(Loops));
}

/* The rows of a row list must be the outermost dimension, whole. */
static bool admit(Loop *loop, const Access *access) {
  Access nest = loop->nest;
  if (!refine_nest(&nest, access) || (loop->rows.ptr && nest.shape[0] != loop->nest.shape[0]))
    return false;
  loop->nest = nest;
  return true;
}

static Loop *new_loop(Fuser *f, MlirOperation anchor, int64_t count) {
  Loop *loop = NEW(f->c, Loop, 1);
  *loop = (Loop){.anchor = anchor, .rows = rows_of(anchor), .nest = contiguous_access(count, 0)};
  if (loop->rows.ptr) {
    const int64_t rows = count_of(loop->rows) - 1;
    loop->nest = row_access(rows, 0, count / rows, 0);
    demand_of(f, loop->rows)->needs_memory = true;
  }
  PUSH(f->c, *loops_at(f, anchor), loop);
  return loop;
}

/* A transposition has a fast loop of its own, which can also be the one that only stores it. */
static void read_in_loop(Fuser *f, Loop *loop, MlirValue value, bool only_stores) {
  Demand *demand = demand_of(f, value);
  Access access;
  Scalar splat;
  const MlirValue source = view_source(value, &access);
  if (source.ptr != value.ptr) {
    const bool joins = (only_stores || transposed_dimension(&access) < 0) && admit(loop, &access);
    demand_of(f, joins ? source : value)->needs_memory = true;
  } else if (!get_splat(value, &splat)) {
    demand->needs_memory |= demand->loop && demand->loop != loop;
    demand->loop = loop;
  }
}

static Store *add_store(Fuser *f, Loop *loop, MlirValue value, Place place) {
  Store *store = NEW(f->c, Store, 1);
  *store = (Store){.value = value, .place = place};
  PUSH(f->c, loop->stores, store);
  return store;
}

static void request_store(Fuser *f, Loop *loop, MlirValue value, Place place, bool can_be_early) {
  Store *store = add_store(f, loop, value, place);
  store->can_be_early = can_be_early && same_block(producer(value), loop->anchor);
  demand_of(f, value)->store = store;
  read_in_loop(f, loop, value, true);
}

static Place give_buffer(Fuser *f, MlirValue value) {
  Demand *demand = demand_of(f, value);
  demand->buffer = build_buffer(f->c, "scratch", element_of(value), count_of(value));
  return (Place){demand->buffer, contiguous_access(count_of(value), 0)};
}

/* A loop that only computes the operation's result. */
static Loop *own_loop(Fuser *f, MlirOperation op) {
  Loop *loop = new_loop(f, op, count_of(result(op)));
  add_store(f, loop, result(op), give_buffer(f, result(op)));
  return loop;
}

/* The store that is a value's only use, if its producer may do it instead. */
static Store *store_to_take(Fuser *f, MlirValue value) {
  Store *store = demand_of(f, value)->store;
  return store && store->can_be_early && only_user(value).ptr ? store : NULL;
}

static bool is_in_vectors(const Access *store) {
  return store->rank && store->strides[store->rank - 1] == 1 && store->shape[store->rank - 1] >= 4;
}

/* A vector takes up to 64 bytes, in two copies of the body and for each instruction set. A small
   program has one narrow set, and pays for each loop's call. */
static int weight_of(const Compilation *c, MlirOperation op, const Loop *loop) {
  if (!is_in_vectors(&loop->stores.items[0]->place.access))
    return 1;
  const bool is_long = fuses(function_of(op)) ||
                       is_among(name_of(op) + sizeof "mlgo",
                                NAMES("exp_f32", "log_f32", "pow_f32", "tanh_f32", "sigmoid_f32",
                                      "erf_f32", "sin_f32", "cos_f32", NULL));
  return is_long ? 50 : c->options.small ? 2 : 10;
}

static void place_elementwise(Fuser *f, MlirOperation op, const Function *function) {
  Demand *demand = demand_of(f, result(op));
  Loop *loop = demand->loop;
  demand->is_inlined = loop && !demand->needs_memory && same_block(op, loop->anchor) &&
                       loop->weight < MOST_LOOP_WEIGHT &&
                       (!rows_of(op).ptr || rows_of(op).ptr == loop->rows.ptr);
  if (!demand->is_inlined)
    loop = own_loop(f, op);
  loop->weight += weight_of(f->c, op, loop);
  for (int i = 0; i < arity(function); i++)
    if (is_table_operand(function, i))
      demand_of(f, operand(op, i))->needs_memory = true;
    else
      read_in_loop(f, loop, operand(op, i), is_op(op, "mlgo.canonical_f32"));
}

static void place_view(Fuser *f, MlirOperation op) {
  if (!demand_of(f, result(op))->needs_memory)
    return;
  demand_of(f, operand(op, 0))->needs_memory = true;
  const Access access = get_access(op);
  if (!is_contiguous(&access))
    admit(own_loop(f, op), &access);
}

/* Where each part of a concat goes, if the whole goes to `whole`. */
static bool find_slices(MlirOperation op, const Place *whole, Place *slices) {
  const int64_t outer = get_int(op, "outer"), width = count_of(result(op)) / outer;
  const int64_t rows = rows_of(op).ptr ? count_of(rows_of(op)) - 1 : 1;
  for (int64_t i = 0, column = 0; i < data_operand_count(op); i++) {
    const int64_t count = count_of(operand(op, (int)i));
    const Access part = row_access(outer, width, count / outer, column);
    Access along, within;
    slices[i].buffer = whole->buffer;
    if (!compose_access(&whole->access, &part, &slices[i].access) ||
        !split_access(&slices[i].access, rows, count / rows, &along, &within) || along.rank > 1)
      return false;
    column += count / outer;
  }
  return true;
}

/* Parts of one size share a loop, so that what they have in common is computed once. */
static Loop *loop_for_slice(Fuser *f, MlirOperation concat, const Access *slice) {
  const Loops *loops = loops_at(f, concat);
  for (size_t i = loops->count, tries = 0; i-- > 0 && tries++ < 8;) {
    Loop *loop = loops->items[i];
    if (access_count(&loop->nest) == access_count(slice) &&
        loop->stores.count < (is_in_vectors(slice) ? MOST_VECTOR_STORES : MOST_LOOP_STORES) &&
        admit(loop, slice))
      return loop;
  }
  Loop *loop = new_loop(f, concat, access_count(slice));
  admit(loop, slice);
  return loop;
}

static void place_concat(Fuser *f, MlirOperation op) {
  Place *slices = NEW(f->c, Place, operand_count(op));
  Store *store = store_to_take(f, result(op));
  if (store && find_slices(op, &store->place, slices)) {
    store->is_done = true;
  } else {
    const Place own = give_buffer(f, result(op));
    find_slices(op, &own, slices);
  }
  for (int i = 0; i < data_operand_count(op); i++)
    request_store(f, loop_for_slice(f, op, &slices[i].access), operand(op, i), slices[i], true);
}

/* Any kernel can write a contiguous stretch; one with an `out_stride` can also write rows apart. */
static bool kernel_can_write(MlirOperation op, const Access *access, int64_t *out_stride) {
  const int64_t width = get_int(op, "out_stride");
  Access row, rows;
  if (is_contiguous(access))
    return true;
  if (!width || get_int(op, "abreast") > 1 || !split_access(access, width, 1, &row, &rows) ||
      !is_contiguous(&row) || rows.rank != 1)
    return false;
  *out_stride = rows.strides[0];
  return true;
}

static void place_kernel(Fuser *f, MlirOperation op) {
  Demand *demand = demand_of(f, result(op));
  Store *store = store_to_take(f, result(op));
  if (store && kernel_can_write(op, &store->place.access, &demand->out_stride)) {
    store->is_done = true;
    demand->buffer = store->place.buffer;
    demand->offset = store->place.access.offset;
  } else {
    give_buffer(f, result(op));
  }
  for (int i = 0; i < operand_count(op); i++)
    demand_of(f, operand(op, i))->needs_memory = true;
}

/* It is cheaper to fill at run time than to store. */
static bool is_large_splat_in_memory(Fuser *f, MlirOperation op) {
  Scalar splat;
  return is_op(op, "mlgo.const") && demand_of(f, result(op))->needs_memory &&
         get_splat(result(op), &splat) && bytes_of(result(op)) > LARGEST_STORED_SPLAT;
}

void place_operation(Fuser *f, MlirOperation op) {
  f->c->location = mlirOperationGetLocation(op);
  if (function_of(op)) {
    place_elementwise(f, op, function_of(op));
  } else if (is_kernel(op)) {
    place_kernel(f, op);
  } else if (is_op(op, "mlgo.view")) {
    place_view(f, op);
  } else if (is_op(op, "mlgo.concat")) {
    place_concat(f, op);
  } else if (is_op(op, "mlgo.read") || is_large_splat_in_memory(f, op)) {
    own_loop(f, op);
  } else if (is_op(op, "mlgo.write")) {
    const MlirValue buffer = operand(op, 1);
    request_store(f, new_loop(f, op, count_of(buffer)), operand(op, 0),
                  (Place){buffer, contiguous_access(count_of(buffer), 0)},
                  is_buffer_in(producer(buffer), "out"));
  } else if (is_op(op, "mlgo.if")) {
    demand_of(f, operand(op, 0))->needs_memory = true;
  }
}
