/* Needs the final constants. C compilers spend about a hundred bytes and a microsecond on each
   number of an initialiser, and next to nothing on a string. So once a model's constants pass a few
   megabytes, this marks the large ones `as_string`. A string has a byte order: little-endian. */
#include "ir/graph.h"
#include "passes.h"

enum { MOST_BYTES_AS_NUMBERS = 2 << 20, SMALLEST_STRING = 1024 };

bool spell_large_weights(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Operations large = {0};
  int64_t total = 0;
  for (size_t i = 0; i < ops.count; i++)
    if (is_op(ops.items[i], "mlgo.data") && bytes_of(result(ops.items[i])) >= SMALLEST_STRING) {
      total += bytes_of(result(ops.items[i]));
      PUSH(c, large, ops.items[i]);
    }
  for (size_t i = 0; total > MOST_BYTES_AS_NUMBERS && i < large.count; i++)
    set_int(large.items[i], "as_string", 1);
  return true;
}
