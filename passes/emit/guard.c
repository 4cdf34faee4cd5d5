/* Two models of one name can share a file, in namespaces, so an include guard is a hash of all that
   the header is printed from. */
#include "emit/emit.h"

#include <string.h>

typedef struct {
  Compilation *c;
  uint64_t hash;
  Map numbers; /* by value, type or attribute: the order in which each was first met */
} Hasher;

static void hash_bytes(Hasher *h, const void *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    h->hash = (h->hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
}

static void hash_number(Hasher *h, uint64_t number) {
  for (int shift = 0; shift < 64; shift += 8)
    hash_bytes(h, &(unsigned char){(unsigned char)(number >> shift)}, 1);
}

static void hash_text(Hasher *h, const char *text) {
  hash_bytes(h, text, strlen(text) + 1);
}

/* Returns whether this is the first time. */
static bool hash_identity(Hasher *h, const void *thing) {
  size_t *number = map_entry(h->c, &h->numbers, thing, sizeof *number);
  const bool is_new = !*number;
  if (is_new)
    *number = h->numbers.count;
  hash_number(h, *number);
  return is_new;
}

static void hash_definition(Hasher *h, MlirValue value) {
  const MlirType type = mlirValueGetType(value);
  hash_identity(h, value.ptr);
  if (hash_identity(h, type.ptr))
    hash_text(h, print_type(h->c, type));
}

static void hash_block(Hasher *h, MlirBlock block);

static void hash_operation(Hasher *h, MlirOperation op) {
  hash_text(h, name_of(op));
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
    const MlirAttribute value = mlirOperationGetAttribute(op, i).attribute;
    if (hash_identity(h, value.ptr))
      hash_text(h, string_value(value) ? string_value(value) : print_attribute(h->c, value));
  }
  for (int i = 0; i < operand_count(op); i++)
    hash_identity(h, operand(op, i).ptr);
  for (intptr_t i = 0; i < mlirOperationGetNumResults(op); i++)
    hash_definition(h, mlirOperationGetResult(op, i));
  for (int i = 0; i < region_count(op); i++)
    hash_block(h, region_block(op, i));
}

static void hash_block(Hasher *h, MlirBlock block) {
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); i++)
    hash_definition(h, mlirBlockGetArgument(block, i));
  FOR_EACH_OP (op, block)
    if (starts_with(name_of(op), "emitc."))
      hash_operation(h, op);
  hash_text(h, "}");
}

const char *guard_name(Emitter *e) {
  Hasher h = {.c = e->c, .hash = UINT64_C(0xcbf29ce484222325)};
  hash_block(&h, region_block(e->c->module, 0));
  return format(e->c, "MLGO_%s_%016" PRIX64, e->name, h.hash);
}
