#include "convert.h"
#include "programs.h"
#include "support/ir.h"
#include <string.h>

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})
#define INDEX_PATH "tf_saved_model.index_path"

static bool convert_with_torch_mlir(Source *source, const char *shapes) {
  char launcher[PATH_MAX];
  return find_python_launcher(launcher) &&
         run_converter(
             source,
             COMMAND("python3", "-B", launcher, "convert", source->path, shapes ? shapes : ""),
             "install Python 3.11 or later");
}

/* The converters have a later MLIR than ours. Its casts spell out a default that ours have no
   attribute for. Blanks keep the text where it is. */
static void drop_later_defaults(Source *source) {
  static const char spelled[] = "<{input_unsigned = false}> : (";
  const size_t length = strcspn(spelled, ":");
  for (char *at = source->storage; !source->is_bytecode && (at = strstr(at, spelled));)
    memset(at, ' ', length);
}

static bool convert_format(Source *source, const char *shapes) {
  switch (source->format) {
  case FORMAT_TFLITE:
    /* Its bytecode for quantized types is not one that MLIR 22 reads. */
    return run_converter(source,
                         COMMAND("tosa-converter-for-tflite", "--text", "--emit-debug-info"),
                         "install it with `pip install tosa-converter-for-tflite==2026.2.0`");
  case FORMAT_TOSA:
    /* The generic form is what both versions read, if its i1 data is not in hexadecimal. */
    return run_converter(source,
                         COMMAND("tosa-translate", "--deserialize", "--mlir-print-op-generic",
                                 "--mlir-print-elementsattrs-with-hex-if-larger=-1"),
                         "install it with `pip install tosa-tools==2026.11.0`");
  default:
    return convert_with_torch_mlir(source, shapes);
  }
}

bool convert_source(Source *source, const char *shapes) {
  if (source->format == FORMAT_MLIR)
    return true;
  if (!convert_format(source, shapes))
    return false;
  drop_later_defaults(source);
  return true;
}

static MlirAttribute entry_of(MlirAttribute dictionary, const char *key) {
  return dictionary.ptr && mlirAttributeIsADictionary(dictionary)
             ? mlirDictionaryAttrGetElementByName(dictionary, ref(key))
             : (MlirAttribute){0};
}

typedef LIST(MlirAttribute) Attributes;

/* A .tflite without signatures has its names in one list, with commas between. */
static Attributes split_names(Compilation *c, const char *list) {
  Attributes names = {0};
  while (list && *list) {
    const size_t length = strcspn(list, ",");
    PUSH(c, names, mlirStringAttrGet(c->context, mlirStringRefCreate(list, length)));
    list += length + (list[length] != '\0');
  }
  return names;
}

static void adopt_names(Compilation *c, MlirOperation function, const char *attribute,
                        const char *list, intptr_t count) {
  const Attributes listed =
      split_names(c, string_value(entry_of(get_attribute(function, "tf.entry_function"), list)));
  const MlirAttribute old = get_attribute(function, attribute);
  MlirAttribute *dictionaries = NEW(c, MlirAttribute, count);
  for (intptr_t i = 0; i < count; i++) {
    const MlirAttribute own = old.ptr ? mlirArrayAttrGetElement(old, i) : old;
    MlirAttribute name =
        listed.count == (size_t)count ? listed.items[i] : entry_of(own, "tosa.tensor_name");
    MlirNamedAttribute path = {mlirIdentifierGet(c->context, ref(INDEX_PATH)),
                               entry_of(own, INDEX_PATH)};
    if (!path.attribute.ptr && name.ptr)
      path.attribute = mlirArrayAttrGet(c->context, 1, &name);
    dictionaries[i] = mlirDictionaryAttrGet(c->context, path.attribute.ptr != NULL, &path);
  }
  set_attribute(function, attribute, mlirArrayAttrGet(c->context, count, dictionaries));
}

static bool adopt_all_names(Compilation *c) {
  FOR_EACH_OP (op, c->block)
    if (is_op(op, "func.func")) {
      const MlirType type = mlirTypeAttrGetValue(get_attribute(op, "function_type"));
      adopt_names(c, op, "arg_attrs", "inputs", mlirFunctionTypeGetNumInputs(type));
      adopt_names(c, op, "res_attrs", "outputs", mlirFunctionTypeGetNumResults(type));
    }
  return true;
}

void adopt_tensor_names(MlirOperation module) {
  compilation_run(module, adopt_all_names);
}
