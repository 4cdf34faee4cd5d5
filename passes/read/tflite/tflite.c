#include "read/reader.h"

void read_tflite(Reader *r, const void *bytes, size_t size) {
  (void)bytes, (void)size;
  refuse(r, "this format is not read yet");
}
