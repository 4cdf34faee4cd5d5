#include "ir/quantization.h"

#include "ir/interface.h"

#include <math.h>
#include <mlir-c/Dialect/Quant.h>

Quantization new_quantization(Compilation *c, int64_t count, int64_t axis, bool ties_to_even) {
  return (Quantization){count, count > 1 ? axis : 0, NEW(c, float, count), NEW(c, int64_t, count),
                        ties_to_even};
}

bool quantization_fits(const Quantization *q, Element element, const Shape *shape) {
  if (elements[element].is_float || element == I1 || elements[element].bits > 32)
    return false;
  if (q->count > 1 && (q->axis < 0 || q->axis >= shape->rank || shape->sizes[q->axis] != q->count))
    return false;
  for (int64_t i = 0; i < q->count; i++)
    if (!isfinite(q->scales[i]) || q->scales[i] == 0 || q->zero_points[i] < element_min(element) ||
        q->zero_points[i] > smaller(element_max(element), INT32_MAX))
      return false;
  return q->count > 0;
}

MlirAttribute quantization_attribute(Compilation *c, const Quantization *q) {
  MlirAttribute all = mlirAttributeGetNull();
  if (!q->count)
    return all;
  all = with_entry(c, all, "scales", mlirDenseF32ArrayGet(c->context, q->count, q->scales));
  all =
      with_entry(c, all, "zero_points", mlirDenseI64ArrayGet(c->context, q->count, q->zero_points));
  if (q->count > 1)
    all =
        with_entry(c, all, "axis", mlirIntegerAttrGet(mlirIntegerTypeGet(c->context, 64), q->axis));
  return with_entry(c, all, "ties",
                    mlirStringAttrGet(c->context, ref(q->ties_to_even ? "even" : "away")));
}

static bool is_well_formed(MlirAttribute all) {
  if (!mlirAttributeIsADictionary(all))
    return false;
  const MlirAttribute scales = find_in(all, "scales"), zeros = find_in(all, "zero_points");
  const MlirAttribute axis = find_in(all, "axis");
  const char *ties = string_value(find_in(all, "ties"));
  if (!scales.ptr || !mlirAttributeIsADenseF32Array(scales) || !zeros.ptr ||
      !mlirAttributeIsADenseI64Array(zeros))
    return false;
  const intptr_t count = mlirDenseArrayGetNumElements(scales);
  const bool has_axis = axis.ptr && mlirAttributeIsAInteger(axis);
  return count && count == mlirDenseArrayGetNumElements(zeros) && (has_axis || count == 1) &&
         mlirDictionaryAttrGetNumElements(all) == 3 + has_axis &&
         (same_text(ties, "even") || same_text(ties, "away"));
}

Quantization quantization_from(Compilation *c, MlirAttribute all) {
  if (!all.ptr)
    return (Quantization){0};
  if (!is_well_formed(all))
    fail(c,
         "mlgo.quantization must be as in {scales = array<f32: 0.5>, zero_points = array<i64: "
         "-3>, ties = \"even\"}, with \"away\" or \"even\", and with `axis` if there are several");
  const MlirAttribute scales = find_in(all, "scales"), axis = find_in(all, "axis");
  const Quantization q = new_quantization(c, mlirDenseArrayGetNumElements(scales),
                                          axis.ptr ? mlirIntegerAttrGetValueSInt(axis) : 0,
                                          same_text(string_value(find_in(all, "ties")), "even"));
  for (int64_t i = 0; i < q.count; i++) {
    q.scales[i] = mlirDenseF32ArrayGetElement(scales, i);
    q.zero_points[i] = mlirDenseI64ArrayGetElement(find_in(all, "zero_points"), i);
  }
  return q;
}

Quantization quantization_of_type(Compilation *c, MlirType tensor) {
  const MlirType type = mlirTypeIsATensor(tensor) ? mlirShapedTypeGetElementType(tensor) : tensor;
  if (mlirTypeIsAUniformQuantizedType(type)) {
    const Quantization q = new_quantization(c, 1, 0, true);
    q.scales[0] = (float)mlirUniformQuantizedTypeGetScale(type);
    q.zero_points[0] = mlirUniformQuantizedTypeGetZeroPoint(type);
    return q;
  }
  if (!mlirTypeIsAUniformQuantizedPerAxisType(type))
    return (Quantization){0};
  const Quantization q =
      new_quantization(c, mlirUniformQuantizedPerAxisTypeGetNumDims(type),
                       mlirUniformQuantizedPerAxisTypeGetQuantizedDimension(type), true);
  for (int64_t i = 0; i < q.count; i++) {
    q.scales[i] = (float)mlirUniformQuantizedPerAxisTypeGetScale(type, i);
    q.zero_points[i] = mlirUniformQuantizedPerAxisTypeGetZeroPoint(type, i);
  }
  return q;
}

const char *spell_quantization(Compilation *c, const Quantization *q) {
  if (q->count > 1)
    return format(c, "a scale and a zero point for each index of axis %" PRId64, q->axis);
  return q->count
             ? format(c, "scale %.9g, zero point %" PRId64, (double)q->scales[0], q->zero_points[0])
             : "";
}
