/* Needs only the functions that will be compiled. Changes nothing, and reports in one go each kind
   of operator, attribute and element type that the import has no lowering for. */
#include "import/import.h"
#include "passes.h"

#include <string.h>

typedef struct {
  const char *problem;
  MlirOperation first;
  int uses;
} Finding;

typedef struct {
  Map by_problem;
  LIST(Finding *) in_order;
} Findings;

static void note(Compilation *c, Findings *findings, MlirOperation op, const char *problem) {
  Finding *finding = map_entry(c, &findings->by_problem, intern(c, problem), sizeof *finding);
  if (!finding->uses++) {
    finding->problem = problem;
    finding->first = op;
    PUSH(c, findings->in_order, finding);
  }
}

static void check_type(Compilation *c, Findings *findings, MlirOperation op, MlirValue value) {
  const MlirType type = mlirValueGetType(value);
  if (!mlirTypeIsATensor(type))
    note(c, findings, op, format(c, "type '%s' is not a tensor", print_type(c, type)));
  else if (element_of_type(type) == UNKNOWN_ELEMENT)
    note(c, findings, op,
         format(c, "element type '%s' is not supported",
                print_type(c, mlirShapedTypeGetElementType(type))));
}

/* MLIR calls discardable whatever an operator's definition lacks, which includes all that later
   versions of TOSA add. A name with a dot is another dialect's annotation, and changes no result.
 */
static void check_attributes(Compilation *c, Findings *findings, MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(op); i++) {
    const MlirNamedAttribute named = mlirOperationGetDiscardableAttribute(op, i);
    const char *name = mlirIdentifierStr(named.name).data;
    /* Converters leave this from before 1.0, when it counted only for a pad with no value. */
    if (is_op(op, "tosa.pad") && same_text(name, "quantization_info"))
      continue;
    if (is_op(op, "tosa.cast") && same_text(name, "input_unsigned")) {
      if (!mlirAttributeIsABool(named.attribute))
        note(c, findings, op, "attribute 'input_unsigned' of 'tosa.cast' must be true or false");
    } else if (!strchr(name, '.')) {
      note(c, findings, op,
           format(c, "attribute '%s' of '%s' is not part of TOSA 1.0; export the model without it",
                  name, name_of(op)));
    }
  }
}

static void check_op(Compilation *c, Findings *findings, MlirOperation op) {
  if (is_op(op, "func.func")) {
    const MlirBlock body = region_block(op, 0);
    for (intptr_t i = 0; body.ptr && i < mlirBlockGetNumArguments(body); i++)
      check_type(c, findings, op, mlirBlockGetArgument(body, i));
  } else if (is_op(op, "tosa.custom") && !operator_of(op)) {
    note(
        c, findings, op,
        format(c,
               "custom operator '%s' (tosa.custom) cannot be compiled; export the model without it",
               get_string(op, "operator_name")));
  } else if (!operator_of(op)) {
    note(c, findings, op,
         format(c, "operator '%s' cannot be compiled; %s", name_of(op),
                starts_with(name_of(op), "tosa.") ? "it is not part of TOSA 1.0"
                                                  : "convert it to TOSA operators first"));
  } else {
    if (starts_with(name_of(op), "tosa.") && !is_op(op, "tosa.custom"))
      check_attributes(c, findings, op);
    for (intptr_t i = 0; i < mlirOperationGetNumResults(op) && !is_op(op, "tosa.const_shape"); i++)
      check_type(c, findings, op, mlirOperationGetResult(op, i));
  }
}

bool check_operators(Compilation *c) {
  Findings findings = {0};
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++)
    check_op(c, &findings, ops.items[i]);
  for (size_t i = 0; i < findings.in_order.count; i++) {
    const Finding *finding = findings.in_order.items[i];
    c->location = mlirOperationGetLocation(finding->first);
    report(c, "%s%s", finding->problem,
           finding->uses > 1 ? format(c, " (%d uses; this is the first)", finding->uses) : "");
  }
  return findings.in_order.count == 0;
}
