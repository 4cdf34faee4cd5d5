/* Constants, whether dense or in a resource. */
#include "glue/glue.h"
#include "import/import.h"

/* MLIR gives an odd width whole bytes, and leaves the bits above it undefined. */
static Scalar load_odd_width(Element element, const char *data, int64_t index) {
  const int bits = elements[element].bits, bytes = (bits + 7) / 8;
  uint64_t raw = 0;
  for (int i = 0; i < bytes; i++)
    raw |= (uint64_t)(unsigned char)data[index * bytes + i] << 8 * i;
  return (Scalar){.i = (int64_t)(raw << (64 - bits)) >> (64 - bits)};
}

static MlirValue import_bytes(Compilation *c, const char *data, Element element, int64_t count,
                              bool is_splat) {
  const Element storage = elements[element].storage;
  if (element == I1 || element == I4 || element == I48) {
    const int64_t given = is_splat ? 1 : count;
    char *whole = allocate(c, (size_t)(given * elements[storage].bytes));
    for (int64_t i = 0; i < given; i++)
      store_scalar(storage, whole, i,
                   element == I1 ? load_scalar(I1, data, i) : load_odd_width(element, data, i));
    data = whole;
  }
  return is_splat ? build_splat(c, storage, count, load_scalar(storage, data, 0))
                  : build_constant(c, storage, count, data);
}

static MlirValue import_resource(Compilation *c, MlirAttribute attribute, Element element,
                                 int64_t count) {
  const MlirStringRef bytes = resource_bytes(attribute);
  const int64_t wanted = count * ((elements[element].bits + 7) / 8);
  if (!bytes.data && count)
    fail(c, "this constant's weights are missing or were elided; export the model again without "
            "--mlir-elide-elementsattrs-if-larger or --mlir-elide-resource-strings-if-larger");
  if ((int64_t)bytes.length != wanted)
    fail(c, "this constant needs %" PRId64 " bytes, but its resource holds %zu", wanted,
         bytes.length);
  return import_bytes(c, bytes.data, element, count, false);
}

MlirValue import_elements(Compilation *c, MlirAttribute attribute, Element element, int64_t count) {
  if (!mlirAttributeIsADenseResourceElements(attribute) &&
      !mlirAttributeIsADenseElements(attribute))
    fail(c, "constants must be written as dense<...> or dense_resource<...>");
  const MlirType type = mlirAttributeGetType(attribute);
  const Element given = element_of_type(type);
  if (given == UNKNOWN_ELEMENT || elements[given].storage != elements[element].storage ||
      mlirElementsAttrGetNumElements(attribute) != count)
    fail(c, "this constant's values, of type %s, do not match its type", print_type(c, type));
  if (mlirAttributeIsADenseResourceElements(attribute))
    return import_resource(c, attribute, given, count);

  const bool is_splat = count && mlirDenseElementsAttrIsSplat(attribute);
  if (given != I1)
    return import_bytes(c, mlirDenseElementsAttrGetRawData(attribute), given, count, is_splat);
  char *bools = allocate(c, is_splat ? 1 : (size_t)count);
  for (int64_t i = 0; i < (is_splat ? 1 : count); i++)
    bools[i] = (char)mlirDenseElementsAttrGetBoolValue(attribute, i);
  return import_bytes(c, bools, I1, count, is_splat);
}

void lower_const(Import *im) {
  const MlirAttribute values =
      get_attribute(im->op, is_op(im->op, "tosa.const") ? "values" : "value");
  const Shape shape = declared_shape(im->c, mlirAttributeGetType(values));
  require(im, shape.rank >= 0, "a ranked tensor");
  define_stored(im, import_elements(im->c, values, result_element(im), shape_count(im->c, &shape)),
                shape);
}

void lower_const_shape(Import *im) {
  const MlirAttribute values = get_attribute(im->op, "values");
  Tensor tensor = {.is_constant = true};
  require(im, mlirAttributeIsADenseElements(values), "dense values");
  /* An empty shape may be written with one value. */
  const bool is_empty =
      same_text(print_type(im->c, mlirValueGetType(result(im->op))), "!tosa.shape<0>");
  const int64_t count = is_empty ? 0 : mlirElementsAttrGetNumElements(values);
  require(im, count <= (int64_t)COUNT_OF(tensor.shape.sizes), "at most 16 values");
  for (; tensor.shape.rank < count; tensor.shape.rank++) {
    const int64_t size = (int64_t)mlirDenseElementsAttrGetIndexValue(values, tensor.shape.rank);
    require(im, size >= -MAX_TENSOR_ELEMENTS && size <= MAX_TENSOR_ELEMENTS,
            "values within the limit of 2^28 elements to a tensor");
    tensor.shape.sizes[tensor.shape.rank] = size;
  }
  define(im, 0, tensor);
}
