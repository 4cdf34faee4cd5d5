/* Emits an `mlgo.loop`: whole vectors along its innermost dimension, then one partial vector. */
#include "emit/emit.h"

enum { MOST_INLINE_BYTES = 64 };

typedef struct {
  Emitter *e;
  MlirBlock body;
  const MlirValue *pointers;
  Access nest;
  Isa isa; /* of the elementwise calls: plain, unless the loop is vectorised */
  MlirValue counters[MAX_ACCESS_RANK];
  int64_t lanes; /* that the current copy of the body fills */
  Map values, indices;
} Nest;

static bool has_pointer(MlirOperation op) {
  return is_op(op, "mlgo.load") || is_op(op, "mlgo.store") || is_op(op, "mlgo.table");
}

static MlirType lane_type(const Nest *n, Isa isa, Element element) {
  if (isa == PLAIN)
    return c_type(n->e, element == F32 ? "float" : element == I64 ? "int64_t" : "int32_t");
  return c_type(n->e, use(n->e, isa, element == F32 ? "vf" : "vi"));
}

static MlirValue splat(const Nest *n, Element element, MlirValue scalar) {
  return n->isa == PLAIN ? scalar
                         : call_kernel(n->e, n->isa, element == F32 ? "splat_f32" : "splat_i32",
                                       lane_type(n, n->isa, element), VALUES(scalar));
}

/* A counter is null where it is known to be zero. */
static MlirValue element_index(Nest *n, MlirOperation op) {
  Emitter *e = n->e;
  const void *strides = get_attribute(op, "strides").ptr;
  MlirValue index = {map_get(&n->indices, strides)};
  if (index.ptr)
    return index;
  const Access access = get_access(op);
  for (int d = 0; d < access.rank; d++) {
    MlirValue term = n->counters[d];
    if (!term.ptr || !access.strides[d])
      continue;
    if (access.strides[d] != 1)
      term = index_arithmetic(e, "emitc.mul", term, index_literal(e, access.strides[d]));
    index = index.ptr ? index_arithmetic(e, "emitc.add", index, term) : term;
  }
  index = index.ptr ? index : index_literal(e, 0);
  map_put(e->c, &n->indices, strides, (void *)index.ptr);
  return index;
}

static MlirValue emitted(const Nest *n, MlirValue value) {
  return (MlirValue){map_get(&n->values, value.ptr)};
}

static MlirValue emit_load(Nest *n, MlirOperation op, MlirValue pointer) {
  Emitter *e = n->e;
  const Element element = element_of(result(op));
  const bool repeats = inner_stride(op) == 0;
  const Isa isa = repeats ? PLAIN : n->isa;
  const MlirValue index = element_index(n, op);
  const MlirValue loaded = call_kernel(
      e, isa, format(e->c, "load_%s", elements[element].name), lane_type(n, isa, element),
      VALUES(pointer, index, index_literal(e, repeats ? 1 : n->lanes)));
  return repeats ? splat(n, element, loaded) : loaded;
}

static void emit_store(Nest *n, MlirOperation op, MlirValue pointer) {
  Emitter *e = n->e;
  const MlirValue index = element_index(n, op);
  call_kernel(e, n->isa, format(e->c, "store_%s", elements[element_of(operand(op, 1))].name),
              NO_TYPE,
              VALUES(pointer, index, index_literal(e, n->lanes), emitted(n, operand(op, 0))));
}

/* In a loop of scalars, plain C might have to emulate what the path has an instruction for. */
static MlirValue emit_in_first_lane(Nest *n, const Function *function, MlirValue x) {
  Emitter *e = n->e;
  const MlirType vector = lane_type(n, e->isa, F32);
  x = call_kernel(e, e->isa, "splat_f32", vector, VALUES(x));
  x = call_kernel(e, e->isa, function->name, vector, VALUES(x));
  return call_kernel(e, e->isa, "first_f32", lane_type(n, PLAIN, F32), VALUES(x));
}

static MlirValue emit_value(Nest *n, MlirOperation op, MlirValue pointer) {
  Emitter *e = n->e;
  const Element element = element_of(result(op));
  Scalar constant;
  if (is_op(op, "mlgo.table"))
    return pointer;
  if (is_op(op, "mlgo.load"))
    return emit_load(n, op, pointer);
  if (get_splat(result(op), &constant))
    return splat(n, element,
                 literal(e, lane_type(n, PLAIN, element), spell_scalar(e, element, constant)));
  const Function *function = function_of(op);
  Values arguments = {0};
  for (int i = 0; i < operand_count(op); i++)
    PUSH(e->c, arguments, emitted(n, operand(op, i)));
  if (fuses(function) && n->isa != e->isa)
    return emit_in_first_lane(n, function, emitted(n, operand(op, 0)));
  return call_kernel(e, function->width == SCALAR_IN_PATHS ? e->isa : n->isa, function->name,
                     lane_type(n, n->isa, element), arguments);
}

static void emit_body(Nest *n, int64_t lanes) {
  const MlirValue *pointer = n->pointers;
  n->lanes = lanes;
  n->indices = (Map){0};
  FOR_EACH_OP (op, n->body) {
    const MlirValue own = has_pointer(op) ? *pointer++ : NO_VALUE;
    if (is_op(op, "mlgo.store"))
      emit_store(n, op, own);
    else
      map_put(n->e->c, &n->values, result(op).ptr, (void *)emit_value(n, op, own).ptr);
  }
}

/* A C compiler turns a long loop that fills or copies into a call of memset or memcpy. */
static bool invites_library_call(const Nest *n, int d) {
  int64_t count = 1;
  for (; d < n->nest.rank; d++)
    count *= n->nest.shape[d];
  FOR_EACH_OP (op, n->body) {
    const MlirOperation source = is_op(op, "mlgo.store") ? producer(operand(op, 0)) : op;
    if (is_op(op, "mlgo.store") &&
        (n->e->c->options.small || !function_of(source) || is_op(source, "mlgo.keep_i32")) &&
        count * elements[element_of(operand(op, 1))].bytes > MOST_INLINE_BYTES)
      return true;
  }
  return false;
}

static void begin_dimension(Nest *n, int d, int64_t end, int64_t step) {
  n->counters[d] = begin_for(n->e, index_literal(n->e, end), step);
  if (invites_library_call(n, d))
    call_kernel(n->e, PLAIN, "keep_loop", NO_TYPE, NO_VALUES);
}

static void emit_vectors(Nest *n, int d) {
  Emitter *e = n->e;
  const Cursor after = cursor(e->c);
  const int64_t lanes = isas[n->isa].lanes, size = n->nest.shape[d], whole = size / lanes * lanes;
  if (whole > lanes)
    begin_dimension(n, d, whole, lanes);
  if (whole)
    emit_body(n, lanes);
  move_to(e->c, after);
  if (whole < size) {
    n->counters[d] = index_literal(e, whole);
    emit_body(n, size - whole);
  }
}

static void emit_move(Nest *n, const char *way, int transposed) {
  Emitter *e = n->e;
  const MlirOperation load = mlirBlockGetFirstOperation(n->body);
  MlirOperation store = load;
  while (!is_op(store, "mlgo.store"))
    store = mlirOperationGetNextInBlock(store);
  const char *name = format(e->c, "type_%s", elements[element_of(result(load))].name);
  const MlirValue type = literal(e, c_type(e, "int"), use(e, PLAIN, name));
  const MlirValue from = element_index(n, load), to = element_index(n, store);
  const MlirValue columns = index_literal(e, n->nest.shape[n->nest.rank - 1]);
  if (same_text(way, "table")) {
    call_kernel(e, e->isa, "table_elements", NO_TYPE,
                VALUES(n->pointers[2], to, n->pointers[0], from, columns, n->pointers[1]));
    return;
  }
  if (same_text(way, "copy")) {
    call_kernel(e, e->isa, "copy_elements", NO_TYPE,
                VALUES(type, n->pointers[1], to, n->pointers[0], from, columns));
    return;
  }
  call_kernel(
      e, e->isa, "transpose", NO_TYPE,
      VALUES(type, index_literal(e, is_op(producer(operand(store, 0)), "mlgo.canonical_f32")),
             n->pointers[1], to, index_literal(e, get_element(store, "strides", transposed)),
             n->pointers[0], from, index_literal(e, inner_stride(load)),
             index_literal(e, n->nest.shape[transposed]), columns));
}

void emit_loop(Emitter *e, MlirOperation loop, const MlirValue *pointers) {
  const Cursor after = cursor(e->c);
  const int listed = operand_count(loop);
  const char *way = get_string(loop, "by");
  const bool in_lanes = !same_text(way, "scalars"), moves = in_lanes && !same_text(way, "vectors");
  const int transposed = same_text(way, "transpose") ? (int)get_int(loop, "transposed") : -1;
  Nest n = {.e = e,
            .body = region_block(loop, 0),
            .pointers = pointers + listed,
            .nest = get_access(loop),
            .isa = in_lanes ? e->isa : PLAIN};
  if (listed) {
    const MlirValue i =
        begin_for(e, call_kernel(e, PLAIN, "listed_count", index_type(e), VALUES(pointers[0])), 1);
    n.counters[0] = call_kernel(e, PLAIN, "listed_row", index_type(e), VALUES(pointers[0], i));
  }
  for (int d = listed; d < n.nest.rank - in_lanes; d++)
    if (d != transposed)
      begin_dimension(&n, d, n.nest.shape[d], 1);
  if (moves)
    emit_move(&n, way, transposed);
  else if (in_lanes)
    emit_vectors(&n, n.nest.rank - 1);
  else
    emit_body(&n, 1);
  move_to(e->c, after);
}
