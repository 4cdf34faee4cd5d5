#include "../unicode.h"
#include "facts.h"
#include "ir/interface.h"
#include "ir/quantization.h"
#include <string.h>

const char *spell_sizes(Compilation *c, MlirOperation buffer, const char *separator) {
  Text text = {0};
  for (int d = 0; d < mlirDenseArrayGetNumElements(get_attribute(buffer, "shape")); d++)
    append(c, &text, "%s%" PRId64, d ? separator : "", get_element(buffer, "shape", d));
  return text_of(&text);
}

const char *spell_type(Compilation *c, MlirOperation buffer) {
  const char *type = get_string(buffer, "type");
  if (!type)
    return format(c, "%" PRId64 "x%s", count_of(result(buffer)),
                  elements[element_of(result(buffer))].name);
  const char *sizes = spell_sizes(c, buffer, "x");
  return format(c, "%s%s%s", sizes, *sizes ? "x" : "", type);
}

const char *spell_signal(Compilation *c, MlirOperation buffer) {
  const Quantization q = quantization_from(c, get_attribute(buffer, "quantization"));
  const int axis = open_axis(buffer);
  return format(c, "%s%s%s%s", spell_type(c, buffer),
                axis < 0 ? "" : format(c, ", axis %d is open", axis), q.count ? ", " : "",
                spell_quantization(c, &q));
}

const char *escaped(Compilation *c, const char *name, const char *special, const char *escape) {
  const bool is_text = is_utf8(name);
  Text text = {0};
  for (; *name; name++) {
    const unsigned char byte = *name;
    const bool is_plain =
        byte < 128 ? byte >= ' ' && byte != 127 && !strchr(special, byte) : is_text;
    append(c, &text, is_plain ? "%c" : escape, byte);
  }
  return text_of(&text);
}

const char *printable(Compilation *c, const char *name) {
  return escaped(c, name, "", "\\%02X");
}

const char *with_commas(Compilation *c, int64_t number) {
  return number < 1000 ? format(c, "%" PRId64, number)
                       : format(c, "%s,%03d", with_commas(c, number / 1000), (int)(number % 1000));
}

const char *as_html(Compilation *c, const char *name) {
  return escaped(c, printable(c, name), "<>&\"'", "&#%d;");
}
