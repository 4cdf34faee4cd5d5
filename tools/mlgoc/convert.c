#include "convert.h"
#include "ir/interface.h"
#include "programs.h"

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

bool convert_source(Source *source) {
  if (source->format != FORMAT_TOSA)
    return source->format != FORMAT_PT2 || run_python_converter(source);
  return run_converter(source, COMMAND("tosa-translate", "--deserialize"),
                       "install it with `pip install tosa-tools==2026.11.0`");
}

static Signals serialized_names(MlirOperation function, const char *attribute, Signals signals) {
  const MlirAttribute all = get_attribute(function, attribute);
  for (size_t i = 0; all.ptr && i < signals.count; i++) {
    const char *name = string_value(mlirDictionaryAttrGetElementByName(
        mlirArrayAttrGetElement(all, (intptr_t)i), ref("tosa.tensor_name")));
    signals.items[i].name = name ? name : signals.items[i].name;
  }
  return signals;
}

static bool adopt_all_names(Compilation *c) {
  FOR_EACH_OP (op, c->block)
    if (is_op(op, "func.func") && region_block(op, 0).ptr)
      set_interface(c, op, serialized_names(op, "arg_attrs", input_signals(c, op)),
                    serialized_names(op, "res_attrs", output_signals(c, op)));
  return true;
}

void adopt_tensor_names(MlirOperation module) {
  compilation_run(module, adopt_all_names);
}
