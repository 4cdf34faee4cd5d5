#include "fingerprint.h"
#include "ir/helpers.h"

static uint64_t mix(uint64_t hash, uintptr_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 29;
}

/* MLIR interns names, types and attributes, so their addresses identify them. Only what reaches a
   write counts: a rewrite that merely sweeps up, or says why it declined, has not fired. */
uint64_t fingerprint(Compilation *c, MlirOperation module) {
  const Operations ops = operations_under(c, module);
  Map hashes = {0};
  uint64_t whole = 0;
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    uint64_t hash = mix(0, (uintptr_t)mlirOperationGetName(op).ptr);
    for (intptr_t n = 0; n < mlirOperationGetNumAttributes(op); n++) {
      const MlirNamedAttribute named = mlirOperationGetAttribute(op, n);
      if (!same_text(mlirIdentifierStr(named.name).data, "untuned"))
        hash = mix(mix(hash, (uintptr_t)named.name.ptr), (uintptr_t)named.attribute.ptr);
    }
    for (int n = 0; n < operand_count(op); n++)
      hash = mix(hash, *(uint64_t *)map_entry(c, &hashes, operand(op, n).ptr, sizeof hash));
    if (mlirOperationGetNumResults(op))
      *(uint64_t *)map_entry(c, &hashes, result(op).ptr, sizeof hash) = hash;
    else
      whole = mix(whole, hash);
  }
  return whole;
}
