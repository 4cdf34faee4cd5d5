/* Constants are written as unsigned words of their elements' size: exact for every float, NaN
   included, and right in either byte order. Equal constants are written once. */
#include "emit/emit.h"

enum { WORDS_PER_LINE = 10, BYTES_PER_LINE = 1024 };

void name_constant(Emitter *e, MlirOperation op) {
  const void *data = get_attribute(op, "value").ptr;
  if (map_get(&e->places, data))
    return;
  PUSH(e->c, e->constants, op);
  e->constant_bytes += bytes_of(result(op));
  map_put(e->c, &e->places, data,
          (void *)format(e->c, "%s_mlgo_data%zu", e->name, e->constants.count));
}

static uint64_t word_at(const Constant *constant, int64_t index) {
  const int bits = 8 * elements[constant->element].bytes;
  const uint64_t word = (uint64_t)constant_at(constant, index).i;
  return constant->element == I1 ? word & 1 : word << (64 - bits) >> (64 - bits);
}

/* The pieces below are too many for printf. */
static char *put_word(char *at, uint64_t word) {
  if (word > 9) {
    *at++ = '0';
    *at++ = 'x';
  }
  for (int shift = word ? (63 - __builtin_clzll(word)) / 4 * 4 : 0; shift >= 0; shift -= 4)
    *at++ = "0123456789abcdef"[word >> shift & 15];
  *at++ = ',';
  return at;
}

static char *put_byte(char *at, unsigned byte) {
  if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?' && byte != '{') {
    *at++ = (char)byte;
    return at;
  }
  *at++ = '\\';
  for (int shift = 6; shift >= 0; shift -= 3)
    *at++ = (char)('0' + (byte >> shift & 7));
  return at;
}

static void append_numbers(Compilation *c, Text *text, const Constant *constant) {
  char line[WORDS_PER_LINE * 20];
  append(c, text, "{");
  for (int64_t i = 0; i < constant->count;) {
    char *at = line;
    *at++ = '\n';
    for (int n = 0; n < WORDS_PER_LINE && i < constant->count; n++)
      at = put_word(at, word_at(constant, i++));
    append_bytes(c, text, line, (size_t)(at - line));
  }
  append(c, text, "%s};", constant->count ? "" : "0");
}

static void append_string(Compilation *c, Text *text, const Constant *constant) {
  const int size = elements[constant->element].bytes;
  char line[4 * BYTES_PER_LINE + 4];
  for (int64_t i = 0; i < constant->count;) {
    char *at = line;
    *at++ = '\n';
    *at++ = '"';
    for (int n = 0; n < BYTES_PER_LINE && i < constant->count; n += size) {
      const uint64_t word = word_at(constant, i++);
      for (int byte = 0; byte < size; byte++)
        at = put_byte(at, word >> 8 * byte & 255);
    }
    *at++ = '"';
    append_bytes(c, text, line, (size_t)(at - line));
  }
  append(c, text, ";");
}

void emit_constants(Emitter *e) {
  Compilation *c = e->c;
  Text text = {0};
  bool checked_byte_order = false;
  for (size_t i = 0; i < e->constants.count; i++) {
    const MlirOperation op = e->constants.items[i];
    const char *name = map_get(&e->places, get_attribute(op, "value").ptr);
    Constant constant;
    get_constant(result(op), &constant);
    const int size = elements[constant.element].bytes;
    const bool as_string = get_int(op, "as_string");
    text.count = 0;
    if (as_string && size > 1 && !checked_byte_order) {
      append(c, &text, "%s", embedded_file(c, "emit/byte_order.in"));
      checked_byte_order = true;
    }
    append(c, &text, "/* %" PRId64 " x %s */\n", constant.count, elements[constant.element].name);
    if (as_string) {
      append(c, &text, "%s %s char %s[] =", use(e, PLAIN, "long_string"), use(e, PLAIN, "constant"),
             name);
      append_string(c, &text, &constant);
    } else {
      append(c, &text, "%s uint%d_t %s[] = ", use(e, PLAIN, "constant"), 8 * size, name);
      append_numbers(c, &text, &constant);
    }
    append(c, &text, "\n");
    verbatim(e, text.items);
  }
}
